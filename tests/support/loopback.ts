import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'

/** Returns the server's address. */
export async function serveOnLoopback(
  defer: (close: () => void) => unknown,
  listener: RequestListener,
): Promise<string> {
  const server = createServer({ keepAliveTimeout: 0 }, listener)
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening')
  defer(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}
