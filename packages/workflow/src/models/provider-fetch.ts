import { Refusal } from '@waggle/core/errors'
import type { Network } from '@waggle/core/network'
import { readAtMost } from '@waggle/core/streams'

/** Far above any model's longest answer. The library's own limit is 2 GiB. */
const MAX_RESPONSE_BYTES = 16_000_000

/** As much of `fetch` as a provider uses to post JSON and read the whole answer, without its cost in web streams. */
export const providerFetch =
  (network: Network): typeof fetch =>
  async (url, init) => {
    const { statusCode, headers, body } = await network.request(String(url), {
      method: 'POST',
      headers: { ...(init?.headers as Record<string, string>), 'accept-encoding': 'identity' },
      body: init?.body as string,
      signal: init?.signal,
    })
    const bytes = await readAtMost(body, MAX_RESPONSE_BYTES)
    if (!bytes)
      throw new Refusal('too_large', `The response is over the limit of ${MAX_RESPONSE_BYTES} bytes.`)
    return new Response(bytes, { status: statusCode, headers: headers as Record<string, string> })
  }
