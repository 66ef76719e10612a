import { createTRPCClient, httpLink, type TRPCClient } from '@trpc/client'
import type { AppRouter } from '@waggle/web/api'

export function connectTo(dashboard: string, apiKey: string): TRPCClient<AppRouter> {
  const url = `${dashboard.replace(/\/$/, '')}/api/trpc`
  return createTRPCClient({
    links: [httpLink<AppRouter>({ url, headers: { authorization: `Bearer ${apiKey}` } })],
  })
}
