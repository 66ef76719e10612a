import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { readSettings } from '@waggle/core/settings'
import { connect } from '@waggle/db'
import { inject, onTestFinished } from 'vitest'
import { scratchFolder } from '../support/folders.ts'
import { runSql, withDatabaseName } from '../support/sql.ts'

/** An empty database that an ordinary user owns, as on a hosted server, and a data folder that does not exist yet. */
export async function createTarget(base = {}) {
  const { postgresUrl } = inject('servers')
  const name = `r${randomUUID().replaceAll('-', '')}`
  await runSql(postgresUrl, `CREATE ROLE ${name} LOGIN PASSWORD '${name}'`)
  await runSql(postgresUrl, `CREATE DATABASE ${name} OWNER ${name}`)
  const url = Object.assign(new URL(withDatabaseName(postgresUrl, name)), { username: name, password: name })
  const env = { ...base, WAGGLE_DATA: join(scratchFolder(), 'data'), DATABASE_URL: url.href }
  const db = connect(url.href, 3)
  onTestFinished(async () => {
    await db.close()
    await runSql(postgresUrl, `DROP DATABASE ${name} WITH (FORCE)`)
  })
  return { env, settings: readSettings(env), db, prisma: db.prisma }
}
