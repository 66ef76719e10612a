import { once } from 'node:events'
import type { IncomingMessage, OutgoingHttpHeaders, RequestOptions } from 'node:http'
import { text } from 'node:stream/consumers'

/** As long as `fetch` waits for a silent server. */
const SILENCE_MS = 300_000

interface Answer {
  ok: boolean
  json(): Promise<unknown>
}

export type Fetch = (url: unknown, init?: Pick<RequestInit, 'method' | 'headers' | 'body'>) => Promise<Answer>

/** As much of `fetch` as tRPC needs. Loading the real one takes longer than starting Node does. */
export const lightFetch =
  (options: RequestOptions & { headers?: OutgoingHttpHeaders }): Fetch =>
  async (address, { method, headers, body } = {}) => {
    const url = new URL(String(address))
    // Importing it would read all of its exports, and so load `fetch` after all.
    const { request } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http')
    const sent = request(url, {
      timeout: SILENCE_MS,
      ...options,
      method,
      headers: { ...options.headers, ...(headers as OutgoingHttpHeaders) },
    })
    // A server that refuses a large body may hang up after it has answered.
    sent.on('error', () => {})
    sent.on('timeout', () => sent.destroy())
    const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage]
    const answer = await text(response)
    return { ok: response.statusCode === 200, json: async () => JSON.parse(answer) }
  }
