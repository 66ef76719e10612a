import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { readSettings } from '@waggle/core/settings'
import { createPool } from '@waggle/db'
import { openPostgres } from '@waggle/db/local'
import getPort, { portNumbers } from 'get-port'
import { Redis } from 'ioredis'
import { lock } from 'proper-lockfile'
import { spawnRedis } from '../support/redis.ts'
import { until } from './until.ts'

export interface Server {
  url: string
  /** Resolves once the server has been stopped with that signal, kept down, and has answered again. */
  restart(signal: NodeJS.Signals, downMs: number): Promise<void>
  close(): Promise<void>
}

export interface RedisServer extends Server {
  empty(): Promise<unknown>
}

/** One outage at a time, so that each finds a server to stop. */
function inTurn(restart: Server['restart']): Server['restart'] {
  let last = Promise.resolve()
  return (signal, downMs) => {
    last = last.then(() => restart(signal, downMs))
    return last
  }
}

export async function startPostgres(folder: string): Promise<Server> {
  const settings = readSettings({ WAGGLE_DATA: folder, WAGGLE_POSTGRES_BIN: process.env.WAGGLE_POSTGRES_BIN })
  const postgres = await openPostgres(settings)
  const cluster = join(folder, 'postgres')
  const serverPid = (): number =>
    Number.parseInt(readFileSync(join(cluster, 'data/postmaster.pid'), 'utf8'), 10)
  return {
    ...postgres,
    restart: inTurn(async (signal, downMs) => {
      // Whoever has the cluster open starts it again, as soon as its lock is free.
      const release = await lock(cluster, { retries: { forever: true, maxTimeout: 50, minTimeout: 50 } })
      process.kill(serverPid(), signal)
      await sleep(downMs)
      await release()
      await untilAnswering(postgres.url)
    }),
  }
}

async function untilAnswering(url: string): Promise<void> {
  const pool = createPool(url, 1, '')
  await until(() => pool.query('SELECT').then(Boolean, () => false), 120_000)
  await pool.end()
}

export async function startRedis(folder: string): Promise<RedisServer> {
  // Below the range that outgoing connections draw from, so that the port is still free after an outage.
  const port = await getPort({ port: portNumbers(10_000 + (process.pid % 9000), 19_999) })
  let server = await spawnRedis(folder, port)
  const { url } = server
  const client = new Redis(url, { maxRetriesPerRequest: 200, retryStrategy: () => 100 }).on('error', () => {})
  await client.ping()
  return {
    url,
    empty: () => client.flushall(),
    restart: inTurn(async (signal, downMs) => {
      await server.stop(signal)
      await sleep(downMs)
      server = await spawnRedis(folder, port)
      await client.ping()
    }),
    async close() {
      client.disconnect()
      await server.stop('SIGKILL')
    },
  }
}
