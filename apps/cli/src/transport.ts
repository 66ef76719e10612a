import { once } from 'node:events'
import type { IncomingMessage, OutgoingHttpHeaders, RequestOptions } from 'node:http'
import { createTRPCClient, type Operation, type TRPCClient, TRPCClientError } from '@trpc/client'
import { observable } from '@trpc/server/observable'
import type { AppRouter } from '@waggle/web/api'

// Not tRPC's own link, nor `fetch`: loading what they need takes as long as starting Node.

/** As long as `fetch` waits for a silent server. */
const SILENCE_MS = 300_000

/** Resolves to the text of the answer, whatever its status. With a body, which is JSON, it is a POST. */
export type Send = (path: string, body?: string) => Promise<string>

export function overHttp(base: string, options: RequestOptions & { headers: OutgoingHttpHeaders }): Send {
  // An import would read all of the module's exports, some of which load `fetch`.
  const { request } = process.getBuiltinModule(
    new URL(base).protocol === 'https:' ? 'node:https' : 'node:http',
  )
  const headers = { ...options.headers, 'content-type': 'application/json' }
  return async (path, body) => {
    const method = body ? 'POST' : 'GET'
    const sent = request(base.replace(/\/$/, '') + path, { timeout: SILENCE_MS, ...options, method, headers })
    // A server that refuses a large body may hang up after it has answered.
    sent.on('error', () => {})
    sent.on('timeout', () => sent.destroy())
    const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage]
    return Buffer.concat(await response.toArray()).toString()
  }
}

async function call(send: Send, { type, path, input }: Operation): Promise<unknown> {
  const json = JSON.stringify(input)
  const address = `/api/trpc/${path}`
  const answer: { result: { data: unknown } } | { error: unknown } = JSON.parse(
    await (type === 'mutation'
      ? send(address, json ?? '{}')
      : send(json ? `${address}?input=${encodeURIComponent(json)}` : address)),
  )
  if ('result' in answer) return answer.result.data
  throw answer
}

export const apiOver = (send: Send): TRPCClient<AppRouter> =>
  createTRPCClient<AppRouter>({
    links: [
      () =>
        ({ op }) =>
          observable((observer) => {
            call(send, op).then(
              (data) => {
                observer.next({ result: { data } })
                observer.complete()
              },
              (error: Error) => observer.error(TRPCClientError.from(error)),
            )
          }),
    ],
  })
