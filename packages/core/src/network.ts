import { promises as dns, type LookupAddress } from 'node:dns'
import http from 'node:http'
import https from 'node:https'
import { isIPv6, type LookupFunction } from 'node:net'
import { Agent, type Dispatcher, Pool, request, fetch as undiciFetch } from 'undici'
import { AddressNotAllowed, addressProblem, isListed, isPublicAddress } from './allowed-hosts.ts'
import { byteLimit } from './streams.ts'

/** The only way out for a URL that a tenant supplied. */
export interface Network {
  fetch: typeof fetch
  /** For a fraction of the processor time of `fetch`. It follows no redirect and unpacks nothing. */
  request(url: string, options: Parameters<typeof request<null>>[1]): Promise<Dispatcher.ResponseData>
  /** For sockets that `fetch` does not open. Throws at once if the URL itself is not allowed. */
  lookupFor(url: URL): LookupFunction
}

export type Resolver = (hostname: string) => Promise<LookupAddress[]>

/** Addresses are judged as each connection opens, so neither a redirect nor a changed DNS answer gets past. */
export function guardedNetwork(
  allowedHosts: readonly string[],
  resolve: Resolver = (hostname) => dns.lookup(hostname, { all: true }),
): Network {
  function lookupFor(url: URL): LookupFunction {
    const problem = addressProblem(url, allowedHosts)
    if (problem) throw problem
    return (hostname, options, callback) => {
      resolve(hostname).then(
        (addresses) => {
          const [first] = addresses
          const allowed =
            isListed(url, allowedHosts) || addresses.every(({ address }) => isPublicAddress(address))
          if (!first || !allowed) callback(new AddressNotAllowed(url.host), [])
          else if (options.all) callback(null, addresses)
          else callback(null, first.address, first.family)
        },
        (error: NodeJS.ErrnoException) => callback(error, []),
      )
    }
  }

  const dispatcher = new Agent({
    // Callers set their own deadlines, and a model may think for longer than undici's five minutes.
    factory: (origin) =>
      new Pool(origin, {
        connect: { lookup: lookupFor(new URL(origin)) },
        headersTimeout: 0,
        bodyTimeout: 0,
      }),
  })
  const guardedFetch: typeof undiciFetch = (input, init) => undiciFetch(input, { ...init, dispatcher })
  return {
    lookupFor,
    fetch: guardedFetch as unknown as typeof fetch,
    request: (url, options) => request(url, { ...options, dispatcher }),
  }
}

/** For a library that takes a `fetch`: follows no redirect, and reads at most `maxBytes` of an answer, once unpacked. */
export const strictFetch =
  (network: Network, maxBytes: number): typeof fetch =>
  async (input, init) => {
    const response = await network.fetch(input, { ...init, redirect: 'error' })
    const { status, statusText, headers } = response
    const body = response.body?.pipeThrough(byteLimit(maxBytes, 'The response'))
    return body ? new Response(body, { status, statusText, headers }) : response
  }

/** For a library that uses `node:http`. A request in another protocol is refused. */
export function guardedAgent({ lookupFor }: Network, protocol: string): http.Agent {
  const agent = protocol === 'https:' ? new https.Agent() : new http.Agent()
  const connect = agent.createConnection.bind(agent)
  agent.createConnection = (options, callback) => {
    const host = options.host ?? ''
    const url = new URL(`${protocol}//${isIPv6(host) ? `[${host}]` : host}:${options.port}`)
    return connect({ ...options, lookup: lookupFor(url) }, callback)
  }
  return agent
}
