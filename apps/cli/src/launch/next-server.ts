import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import type { Server } from 'node:http'
import type { Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '@waggle/core/errors'

// From apps/cli/dist/lib, where the bundle runs.
const SCRIPT = new URL('../../../web/.next/standalone/apps/web/server.js', import.meta.url)
const REQUESTS = 'http.server.request.start'
/** How long requests in progress get to finish. */
const GRACE_MS = 10_000

/** Runs Next's own script in this process. It says neither when it answers nor which server it made, so a request finds out both. */
export async function startNextServer(host: string, port: number, localUrl: string): Promise<Server> {
  if (!existsSync(SCRIPT))
    throw new Refusal('unavailable', 'The dashboard is not built. Run `npm run build`.')
  Object.assign(process.env, {
    HOSTNAME: host,
    PORT: String(port),
    // Longer than the minute for which proxies commonly keep a connection, or they would send on one that is closing.
    KEEP_ALIVE_TIMEOUT: '75000',
    NEXT_MANUAL_SIG_HANDLE: 'true',
    NEXT_TELEMETRY_DISABLED: '1',
  })
  const found = new Promise<Server>((resolve) => {
    subscribe(REQUESTS, function onRequest(message) {
      const { server, socket } = message as { server: Server; socket: Socket }
      if (socket.localPort !== port) return
      // Node is still walking the list of subscribers.
      setImmediate(() => unsubscribe(REQUESTS, onRequest))
      resolve(server)
    })
  })
  await import(SCRIPT.href)
  while (!(await fetch(`${localUrl}/healthz`).catch(() => null))) await sleep(25)
  return found
}

/** Takes no more connections, and ends each as soon as its request has been answered. */
export async function drain(server: Server): Promise<void> {
  const sweep = setInterval(() => server.closeIdleConnections(), 25)
  const limit = setTimeout(() => server.closeAllConnections(), GRACE_MS)
  await once(server.close(), 'close')
  clearInterval(sweep)
  clearTimeout(limit)
}
