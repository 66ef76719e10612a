import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { ensureVaultKeys, hostCaller } from '@waggle/access'
import { keysFolder, readSettings } from '@waggle/core/settings'
import { connect, type Database } from '@waggle/db'
import { migrate } from '@waggle/db/migrate'
import { startTestRelay, type TestRelay } from '@waggle/test-relay'
import { Crowd } from './crowd.ts'
import { type RedisServer, type Server, startPostgres, startRedis } from './databases.ts'
import type { Received } from './evidence.ts'
import type { Backend } from './faults.ts'
import { Fleet } from './fleet.ts'
import type { Random } from './random.ts'
import { SAFEGUARDS, type Safeguard } from './safeguards.ts'
import { type Services, startServices } from './services.ts'
import { setUp } from './set-up.ts'

/** Low enough that the backlog after an outage runs into it. */
const QUOTAS = { framesPer5Seconds: 150, messagesPerMinute: 100_000, httpPerMinute: 100_000 }

export interface World {
  leaseSeconds: number
  relay: TestRelay
  services: Services
  postgres: Server
  redis: RedisServer | null
  /** Only for telling when Waggle has nothing left to do. */
  db: Database
  fleet: Fleet
  crowd: Crowd
  received: Received[]
}

export interface WorldOptions {
  folder: string
  backend: Backend
  leaseSeconds: number
  without: readonly Safeguard[]
  random: Random
}

/** Everything but the workers. `atTheEnd` hears how to stop each thing as it starts. */
export async function createWorld(
  { folder, backend, leaseSeconds, without, random }: WorldOptions,
  atTheEnd: (close: () => unknown) => void,
): Promise<World> {
  const closing = <Thing extends { close(): unknown }>(thing: Thing): Thing => {
    atTheEnd(() => thing.close())
    return thing
  }
  const postgres = closing(await startPostgres(folder))
  const redis = backend === 'redis' ? closing(await startRedis(folder)) : null
  const relay = closing(await startTestRelay({ quotas: QUOTAS }))
  const services = closing(await startServices())
  const env = {
    PATH: process.env.PATH,
    WAGGLE_DATA: folder,
    DATABASE_URL: postgres.url,
    REDIS_URL: redis?.url,
    WAGGLE_ALLOW_HOSTS: '127.0.0.1',
    WAGGLE_LEASE_SECONDS: String(leaseSeconds),
    WAGGLE_RECONCILE_SECONDS: '1',
  }
  const settings = readSettings(env)
  await migrate(postgres.url)
  const db = closing(connect(postgres.url, 2))
  await ensureVaultKeys(db, keysFolder(settings))
  const community = await setUp(await hostCaller(db, settings), relay, services.url)
  for (const name of without) await db.pool.query(SAFEGUARDS[name])

  const received: Received[] = []
  relay.on('stored', (event) => received.push({ event, at: performance.now() }))
  services.on('write', (write) => received.push({ write, at: performance.now() }))
  const crowd = closing(new Crowd(relay, community, random))
  const logFile = openSync(join(folder, 'workers.log'), 'a')
  atTheEnd(() => closeSync(logFile))
  const fleet = closing(new Fleet(env, logFile))
  return { leaseSeconds, relay, services, postgres, redis, db, fleet, crowd, received }
}
