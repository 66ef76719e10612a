import { pipeline } from 'node:stream/promises'
import { Refusal } from '@waggle/core/errors'
import pg from 'pg'
import { from as copyFrom, to as copyTo } from 'pg-copy-streams'
import { inTransaction } from './client.ts'
import {
  type AppliedMigration,
  appliedMigrations,
  applyMigrations,
  compareMigrations,
  type Migration,
  withSchemaLock,
} from './migrate.ts'

// Through COPY, which every server has, and not pg_dump, which some builds lack and which must match the server's version.

export interface TableOutline {
  name: string
  columns: string[]
  rows: number
}

export interface Outline {
  takenAt: string
  migrations: AppliedMigration[]
  tables: TableOutline[]
}

/** A table's rows in COPY's text format, which has one line for each. */
export type ReadTable = (table: TableOutline) => AsyncIterable<Buffer>

/** Runs SQL within the transaction that loads a snapshot. */
export type RunSql = (text: string, values?: unknown[]) => Promise<unknown>

const quoted = pg.escapeIdentifier
const target = ({ name, columns }: TableOutline): string => `${quoted(name)} (${columns.map(quoted).join()})`

/** Waggle's own tables, since the schema may hold others' too. */
async function tablesOf(client: pg.Client, migrations: Migration[]): Promise<Omit<TableOutline, 'rows'>[]> {
  const names = migrations.flatMap(({ sql }) =>
    [...sql.matchAll(/(?:CREATE TABLE|RENAME TO) "(\w+)"/g)].map(([, name]) => name),
  )
  const { rows } = await client.query<Omit<TableOutline, 'rows'>>(
    `SELECT relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
     FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
     WHERE relname = ANY ($1) AND relkind = 'r' AND pg_table_is_visible(c.oid) AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     GROUP BY 1 ORDER BY 1`,
    [names],
  )
  return rows
}

/** Shows every table as it was at one instant, and holds up no writer. It does not migrate. */
export function readSnapshot<Result>(
  connectionString: string,
  use: (outline: Outline, read: ReadTable) => Promise<Result>,
): Promise<Result> {
  return inTransaction(connectionString, 'ISOLATION LEVEL REPEATABLE READ READ ONLY', async (client) => {
    const migrations = await appliedMigrations(client)
    if (migrations.length === 0) throw new Refusal('not_found', 'This database holds nothing of Waggle.')
    const found = await tablesOf(client, compareMigrations(migrations, 'database').done)
    // A migration that rewrote a table meanwhile would make it look empty to this snapshot.
    await client.query(`LOCK TABLE ${found.map(({ name }) => quoted(name)).join()} IN ACCESS SHARE MODE`)
    const tables: TableOutline[] = []
    for (const table of found) {
      const { rows } = await client.query<{ count: string }>(`SELECT count(*) FROM ${quoted(table.name)}`)
      tables.push({ ...table, rows: Number(rows[0]?.count) })
    }
    const { rows } = await client.query<{ now: Date }>('SELECT now()')
    const takenAt = (rows[0] as { now: Date }).now.toISOString()
    return use({ takenAt, migrations, tables }, (table) =>
      client.query(copyTo(`COPY ${target(table)} TO STDOUT`)),
    )
  })
}

/** Builds the snapshot's schema in an unused database, fills it and migrates it: all or nothing, `finish` included. */
export function loadSnapshot(
  connectionString: string,
  { migrations, tables }: Outline,
  read: ReadTable,
  finish: (run: RunSql) => Promise<void>,
): Promise<void> {
  const { done, pending } = compareMigrations(migrations, 'backup')
  return withSchemaLock(connectionString, async (client) => {
    if ((await appliedMigrations(client)).length > 0) {
      throw new Refusal(
        'conflict',
        'This database already holds Waggle data. Restore into an empty database or a new data folder, before any other command. Nothing was changed.',
      )
    }
    await applyMigrations(client, done)
    const names = (await tablesOf(client, done)).map(({ name }) => quoted(name))
    const enforceRules = await suspendRules(client, names)
    // A migration can seed a table.
    await client.query(`TRUNCATE ${names.join()}`)
    for (const table of tables) {
      const copy = client.query(copyFrom(`COPY ${target(table)} FROM STDIN`))
      await pipeline(read(table), copy)
      if (copy.rowCount !== table.rows)
        throw new Refusal('invalid', `The backup lacks rows of ${table.name}. Nothing was changed.`)
    }
    await enforceRules()
    await advanceSequences(client, names)
    await client.query(`ANALYZE ${names.join()}`)
    await applyMigrations(client, pending)
    await finish((text, values) => client.query(text, values))
  })
}

/** Sets triggers and foreign keys aside in a way that needs no superuser. Putting the keys back checks every row. */
async function suspendRules(client: pg.Client, tables: string[]): Promise<() => Promise<unknown>> {
  const { rows: keys } = await client.query<{ drop: string; add: string }>(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
       format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
     FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY ($1::regclass[])`,
    [tables],
  )
  const triggers = (verb: string): string[] =>
    tables.map((name) => `ALTER TABLE ${name} ${verb} TRIGGER USER`)
  await client.query([...keys.map(({ drop }) => drop), ...triggers('DISABLE')].join(';'))
  return () => client.query([...keys.map(({ add }) => add), ...triggers('ENABLE')].join(';'))
}

async function advanceSequences(client: pg.Client, tables: string[]): Promise<void> {
  const { rows } = await client.query<{ sql: string }>(
    `SELECT format('SELECT setval(%L, max(%I)) FROM %s', sequence, attname, attrelid::regclass) AS sql
     FROM (SELECT * FROM pg_attribute WHERE attrelid = ANY ($1::regclass[]) AND attnum > 0 AND NOT attisdropped OFFSET 0) a,
       pg_get_serial_sequence(attrelid::regclass::text, attname) sequence
     WHERE sequence IS NOT NULL`,
    [tables],
  )
  for (const { sql } of rows) await client.query(sql)
}
