import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Caller, ensureVaultKeys, hostCaller } from '@waggle/access'
import { keysFolder, readSettings } from '@waggle/core/settings'
import getPort from 'get-port'
import { openStore } from '../apps/cli/src/store.ts'
import { spawnRedis } from '../tests/support/redis.ts'
import type { Defer } from './scope.ts'
import type { Processes } from './usage.ts'

export type QueueBackend = 'PostgreSQL' | 'Redis'

export interface Deployment {
  host: Caller
  /** What a `waggle` process needs to join it. */
  env: Record<string, string>
  servers: Processes
}

/** Makes `folder` a data folder, with the PostgreSQL that Waggle starts for itself and its settings. */
export async function deploy(defer: Defer, folder: string, queue: QueueBackend): Promise<Deployment> {
  const env: Record<string, string> = { WAGGLE_DATA: folder, WAGGLE_ALLOW_HOSTS: '127.0.0.1' }
  const settings = readSettings({ ...env, WAGGLE_POSTGRES_BIN: process.env.WAGGLE_POSTGRES_BIN })
  const { db, url, close } = await openStore(settings)
  defer(close)
  const { rowCount } = await db.pool.query(
    `SELECT WHERE current_setting('fsync') = 'on' AND current_setting('synchronous_commit') = 'on'`,
  )
  if (!rowCount) throw new Error("PostgreSQL's commits are not durable.")
  await ensureVaultKeys(db, keysFolder(settings))
  env.DATABASE_URL = url
  const pidFile = readFileSync(join(folder, 'postgres/data/postmaster.pid'), 'utf8')
  const servers: Processes = { PostgreSQL: Number.parseInt(pidFile, 10) }

  if (queue === 'Redis') {
    const redis = await spawnRedis(folder, await getPort())
    defer(redis.stop)
    env.REDIS_URL = redis.url
    servers.Redis = redis.pid
  }
  return { host: await hostCaller(db, settings), env, servers }
}
