import { readdirSync, readFileSync } from 'node:fs'
import { Refusal } from '@waggle/core/errors'
import { sha256Hex } from '@waggle/core/ids'
import type pg from 'pg'
import { inTransaction } from './client.ts'

const MIGRATIONS = new URL('../migrations/', import.meta.url)

const WAYS_OUT = {
  database:
    'Use the release that wrote it. Or start afresh: set WAGGLE_DATA to a new folder, and DATABASE_URL, if you use one, to an empty database.',
  backup: 'Restore it with the release that made it.',
}

export interface AppliedMigration {
  name: string
  checksum: string
}

export interface Migration extends AppliedMigration {
  sql: string
}

/** This release's migrations, divided by whether they are among `applied`. Refuses any that it does not know. */
export function compareMigrations(
  applied: AppliedMigration[],
  what: 'database' | 'backup',
): { done: Migration[]; pending: Migration[] } {
  const known = readdirSync(MIGRATIONS)
    .sort()
    .map((name) => {
      const sql = readFileSync(new URL(`${name}/migration.sql`, MIGRATIONS), 'utf8')
      return { name, sql, checksum: sha256Hex(sql) }
    })
  const isIn = (list: AppliedMigration[], { name, checksum }: AppliedMigration): boolean =>
    list.some((other) => other.name === name && other.checksum === checksum)
  const unknown = applied.find((migration) => !isIn(known, migration))
  if (unknown) {
    throw new Refusal(
      'conflict',
      `This ${what} was written by a newer or different release of Waggle (migration ${unknown.name}). Nothing was changed. ${WAYS_OUT[what]}`,
    )
  }
  return {
    done: known.filter((migration) => isIn(applied, migration)),
    pending: known.filter((migration) => !isIn(applied, migration)),
  }
}

export async function appliedMigrations(client: pg.Client): Promise<AppliedMigration[]> {
  // Not to_regclass, whose cache can miss a table that was made while we waited for the lock.
  const { rowCount } = await client.query(
    `SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'Migration'`,
  )
  if (rowCount === 0) return []
  return (await client.query<AppliedMigration>('SELECT name, checksum FROM "Migration" ORDER BY name')).rows
}

export async function applyMigrations(client: pg.Client, migrations: Migration[]): Promise<void> {
  for (const { name, sql, checksum } of migrations) {
    await client.query(`CREATE TABLE IF NOT EXISTS "Migration" (
      name text PRIMARY KEY, checksum text NOT NULL, "appliedAt" timestamptz NOT NULL DEFAULT now())`)
    await client.query(sql)
    await client.query('INSERT INTO "Migration" (name, checksum) VALUES ($1, $2)', [name, checksum])
  }
}

/** One transaction, while no other process can change the schema. */
export function withSchemaLock<Result>(
  connectionString: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  // At a stricter level, whoever waited for the lock would not see what its holder did.
  return inTransaction(connectionString, 'ISOLATION LEVEL READ COMMITTED', async (client) => {
    await client.query(`SELECT pg_advisory_xact_lock(hashtext('waggle migrations'))`)
    return work(client)
  })
}

/** Applies what is pending, all or nothing. Safe when several processes start at once. */
export function migrate(connectionString: string): Promise<void> {
  return withSchemaLock(connectionString, async (client) =>
    applyMigrations(client, compareMigrations(await appliedMigrations(client), 'database').pending),
  )
}
