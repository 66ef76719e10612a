import { subscribe } from 'node:diagnostics_channel'
import type { IncomingMessage } from 'node:http'
import ipaddr from 'ipaddr.js'
import proxyAddress from 'proxy-addr'

const PEER_HEADER = 'x-waggle-peer'

/** Next shows a route no socket, and passes on whatever `X-Forwarded-For` a client cares to send. */
export function recordPeers(): void {
  subscribe('http.server.request.start', (message) => {
    const { headers, socket } = (message as { request: IncomingMessage }).request
    headers[PEER_HEADER] = socket.remoteAddress ?? ''
  })
}

/** The nearest address that is not a trusted proxy's. An IPv6 customer has a whole /64, so that is one sender. */
export function senderOf(headers: Headers, trustedProxies: string[]): string {
  // Azure's proxies add the client's port.
  const forwarded = headers
    .get('x-forwarded-for')
    ?.replace(/(?<=\.\d{1,3}|\]):\d+/g, '')
    .replace(/[[\]]/g, '')
  const request = {
    headers: { 'x-forwarded-for': forwarded },
    socket: { remoteAddress: headers.get(PEER_HEADER) ?? '' },
  }
  const text = proxyAddress(request as unknown as IncomingMessage, trustedProxies)
  if (!ipaddr.isValid(text)) return 'unknown'
  const address = ipaddr.process(text)
  return 'parts' in address
    ? `${new ipaddr.IPv6([...address.parts.slice(0, 4), 0, 0, 0, 0])}/64`
    : String(address)
}
