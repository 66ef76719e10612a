import { parseJson } from '@waggle/core/json'
import type { Network } from '@waggle/core/network'
import { byteLimit } from '@waggle/core/streams'
import { authHeaders, type Call, type CallResult, isTurnedAway, MAX_RESULT_BYTES } from './call.ts'
import { PATH_PARAMETER } from './manifest.ts'

/** Faults that come before any byte of the request is sent. */
const NEVER_CONNECTED =
  /^(AddressNotAllowed|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|SELF_SIGNED/

export async function callHttp({ fetch }: Network, baseUrl: string, call: Call): Promise<CallResult> {
  let request: [URL, RequestInit]
  try {
    request = requestFor(baseUrl, call)
  } catch (error) {
    return { kind: 'failed', error }
  }
  try {
    const response = await fetch(...request)
    const { ok, status } = response
    const output = await readBody(response).catch((error: unknown) => {
      // The status already says what became of a write. A read is nothing without its body.
      if (call.action.access === 'read') throw error
      return null
    })
    if (ok) return { kind: 'succeeded', output }
    return {
      kind: isTurnedAway(status) ? 'failed' : 'unknown',
      error: { status, body: output },
      output: { status, body: output },
    }
  } catch (error) {
    const cause = (error as { cause?: NodeJS.ErrnoException }).cause
    return { kind: NEVER_CONNECTED.test(cause?.code ?? cause?.name ?? '') ? 'failed' : 'unknown', error }
  }
}

const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))

/** Arguments that the path does not take go in the query of a GET or DELETE, and otherwise in a JSON body. */
function requestFor(baseUrl: string, call: Call): [URL, RequestInit] {
  const { action, idempotencyKey, signal } = call
  const rest = { ...call.args }
  const path = (action.path ?? '').replace(PATH_PARAMETER, (_, name: string) => {
    delete rest[name]
    const text = asText(call.args[name])
    // Encoding leaves these as they are, and each would name another resource.
    if (['', '.', '..'].includes(text)) throw new Error(`the argument ${name} cannot be part of a path`)
    return encodeURIComponent(text)
  })
  const url = new URL(baseUrl.replace(/\/$/, '') + path)
  const hasBody = action.method !== 'GET' && action.method !== 'DELETE'
  for (const [name, value] of hasBody ? [] : Object.entries(rest)) {
    for (const item of [value].flat()) url.searchParams.append(name, asText(item))
  }
  const headers = {
    accept: 'application/json, */*;q=0.5',
    'user-agent': 'waggle',
    ...(hasBody && { 'content-type': 'application/json' }),
    ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
    ...authHeaders(call),
  }
  return [
    url,
    {
      method: action.method,
      headers,
      signal,
      redirect: 'manual',
      body: hasBody ? JSON.stringify(rest) : null,
    },
  ]
}

async function readBody({ body }: Response): Promise<unknown> {
  const text = await new Response(body?.pipeThrough(byteLimit(MAX_RESULT_BYTES, 'The response'))).text()
  return parseJson(text) ?? (text || null)
}
