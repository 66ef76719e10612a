import { createTRPCClient, type HTTPLinkOptions, httpLink, type TRPCClient } from '@trpc/client'
import type { AppRouter } from '@waggle/web/api'

export function connectTo(
  dashboard: string,
  apiKey: string,
  fetch?: HTTPLinkOptions<AppRouter['_def']['_config']['$types']>['fetch'],
): TRPCClient<AppRouter> {
  const url = `${dashboard.replace(/\/$/, '')}/api/trpc`
  return createTRPCClient({
    links: [httpLink<AppRouter>({ url, fetch, headers: { authorization: `Bearer ${apiKey}` } })],
  })
}
