import { once } from 'node:events'
import { createServer } from 'node:http'
import { hostname } from 'node:os'
import { type Database, statement } from '@waggle/db'
import { assertPortFree } from './ports.ts'

const selectHandshake = statement<[host: string, pid: number]>(
  'SELECT FROM "Process" WHERE host = $1 AND pid = $2 AND "aliveUntil" > now()',
)

/** Whether the database answers, and holds a fresh report from this very process. */
export const isReported = (db: Database): Promise<boolean> =>
  selectHandshake(db, hostname(), process.pid).then(
    (rows) => rows.length > 0,
    () => false,
  )

/** Liveness asks nothing of the database, since restarting this process would not bring that back. */
export async function serveProbes(
  host: string,
  port: number,
  isReady: () => Promise<boolean>,
): Promise<void> {
  await assertPortFree(host, port, '--probe-port')
  const statusOf = async (path: string | undefined): Promise<number> => {
    if (path === '/readyz') return (await isReady()) ? 200 : 503
    return path === '/livez' ? 200 : 404
  }
  const server = createServer(async (request, response) => {
    response.writeHead(await statusOf(request.url), { connection: 'close' }).end()
  })
  await once(server.listen(port, host).unref(), 'listening')
}
