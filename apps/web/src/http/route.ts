import { type Caller, callerOfApiKey, describeActor } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { MAX_JSON_DEPTH, measureJson } from '@waggle/core/json'
import { byteLimit } from '@waggle/core/streams'
import { type ApiContext, errorResponse } from '../server/trpc.ts'
import { runtime } from './runtime.ts'
import { senderOf } from './sender.ts'
import { signedInCaller } from './session.ts'

/** Room for the largest document, escaped as a JSON string. */
export const MAX_BODY_BYTES = 4_000_000
const MAX_BODY_VALUES = 500_000

/** A browser sends the cookie whichever page asks, but no page can forge `Origin`. */
function assertSameOrigin({ method, headers }: Request): void {
  if (['GET', 'HEAD'].includes(method)) return
  const origin = URL.parse(headers.get('origin') ?? '')
  if (origin?.origin === runtime().settings.WAGGLE_PUBLIC_URL || origin?.host === headers.get('host')) return
  throw new Refusal(
    'forbidden',
    'A request that changes something must come from the dashboard, or carry an API key.',
  )
}

/** Other schemes are left alone: they belong to a proxy in front. */
export function bearerTokenOf(request: Request): string | undefined {
  return /^Bearer +(.*)$/i.exec(request.headers.get('authorization') ?? '')?.[1]
}

/** Who sent the request, by API key or else by session cookie. */
async function callerOf(request: Request): Promise<Caller | null> {
  const key = bearerTokenOf(request)
  if (key !== undefined) return callerOfApiKey(runtime(), key)
  const caller = await signedInCaller()
  if (caller) assertSameOrigin(request)
  return caller
}

/** Counts the request against whoever sent it, or else against its address. */
export function countRequest({ headers }: Request, caller: Caller | null): Promise<void> {
  const { countCall, settings } = runtime()
  return caller
    ? countCall('caller', `${caller.tenantId} ${describeActor(caller.actor)}`)
    : countCall('stranger', senderOf(headers, settings.WAGGLE_TRUSTED_PROXIES))
}

export async function apiContextOf(request: Request): Promise<ApiContext> {
  const { db, settings, log } = runtime()
  const caller = await callerOf(request)
  await countRequest(request, caller)
  return { db, settings, log, caller }
}

/** It stops reading as soon as the body passes the limit. */
export async function boundedText({ body }: Request, maxBytes: number): Promise<string> {
  // Cancelling the source would close the socket before the refusal is sent.
  const text = await new Response(
    body?.pipeThrough(byteLimit(maxBytes, 'The request'), { preventCancel: true }),
  ).text()
  const { depth, values } = measureJson(text)
  if (depth > MAX_JSON_DEPTH || values > MAX_BODY_VALUES)
    throw new Refusal(
      'too_large',
      `The request nests over ${MAX_JSON_DEPTH} deep or holds over ${MAX_BODY_VALUES} values.`,
    )
  return text
}

/** A copy of the request with its body in memory. */
export async function withBoundedBody(request: Request, maxBytes: number): Promise<Request> {
  const { url, method, headers, signal, body } = request
  return body
    ? new Request(url, { method, headers, signal, body: await boundedText(request, maxBytes) })
    : request
}

/** A route handler whose refusals and failures are answered as the tRPC API answers its own. */
export function route<Rest extends unknown[]>(
  handle: (request: Request, ...rest: Rest) => Promise<Response>,
): (request: Request, ...rest: Rest) => Promise<Response> {
  return (request, ...rest) =>
    handle(request, ...rest).catch((error: unknown) => errorResponse(error, runtime().log))
}
