import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Settings } from '@waggle/core/settings'
import type pg from 'pg'
import { lock } from 'proper-lockfile'
import { Cluster } from './cluster.ts'

export interface Postgres {
  url: string
  close(): Promise<void>
}

const HOLDER = 'waggle-holder'

const folderOf = (settings: Settings): string => join(settings.WAGGLE_DATA, 'postgres')

export const hasLocalDatabase = (settings: Settings): boolean => existsSync(join(folderOf(settings), 'data'))

/** Where these settings lead at the moment. It starts nothing. */
export const databaseUrlOf = (settings: Settings): string =>
  settings.DATABASE_URL ?? new Cluster(folderOf(settings), settings.WAGGLE_POSTGRES_BIN).url

/**
 * `DATABASE_URL`, or else the data folder's own server. Each process that needs that server holds one connection
 * to it: the first to arrive starts it, any of them restarts it if it dies, and the last to leave stops it.
 */
export async function openPostgres(settings: Settings): Promise<Postgres> {
  if (settings.DATABASE_URL) return { url: settings.DATABASE_URL, close: async () => {} }

  const folder = folderOf(settings)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const cluster = new Cluster(folder, settings.WAGGLE_POSTGRES_BIN)
  let isClosing = false

  async function locked<Result>(action: () => Promise<Result>): Promise<Result> {
    const release = await lock(folder, {
      retries: { retries: 6000, factor: 1, minTimeout: 50 },
      // Fetching binaries blocks this process for longer than a lock stays fresh.
      onCompromised: () => {},
    })
    return action().finally(() => release().catch(() => {}))
  }

  async function hold(): Promise<pg.Client> {
    const client = await locked(() => cluster.connect(HOLDER))
    client.once('end', () => {
      holder = holdAgain()
    })
    return client
  }

  async function holdAgain(): Promise<pg.Client | null> {
    while (!isClosing) {
      const client = await hold().catch(() => sleep(1000, null))
      if (client) return client
    }
    return null
  }

  let holder: Promise<pg.Client | null> = hold()
  await holder

  async function close(): Promise<void> {
    isClosing = true
    const client = await holder
    if (!client) return
    await locked(async () => {
      // Renamed first, since the server may list this connection for a moment after it has ended.
      await client.query(`SET application_name = ''`)
      const others = await client.query('SELECT FROM pg_stat_activity WHERE application_name = $1', [HOLDER])
      await client.end()
      if (others.rowCount === 0) await cluster.stop()
    })
  }

  return { url: cluster.url, close }
}
