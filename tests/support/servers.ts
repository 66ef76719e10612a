import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { readSettings } from '@waggle/core/settings'
import { openPostgres } from '@waggle/db/local'
import { migrate } from '@waggle/db/migrate'
import getPort from 'get-port'
import { findProgram } from '../../scripts/programs.js'
import { spawnRedis } from './redis.ts'
import { runSql, withDatabaseName } from './sql.ts'

/** Starts one PostgreSQL, with a migrated template that each test copies, and one Redis. */
export default async function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'waggle-tests-'))
  const postgres = await openPostgres(readSettings({ ...process.env, WAGGLE_DATA: folder, DATABASE_URL: '' }))
  await runSql(postgres.url, 'CREATE DATABASE migrated')
  await migrate(withDatabaseName(postgres.url, 'migrated'))
  const redis = findProgram('redis') ? await spawnRedis(folder, await getPort()) : null
  project.provide('servers', { folder, postgresUrl: postgres.url, redisUrl: redis?.url })
  return async () => {
    await Promise.all([postgres.close(), redis?.stop()])
    rmSync(folder, { recursive: true })
  }
}
