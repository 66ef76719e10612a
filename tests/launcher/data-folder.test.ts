import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { readSettings } from '@waggle/core/settings'
import { openPostgres } from '@waggle/db/local'
import { migrate } from '@waggle/db/migrate'
import { expect, onTestFinished, test } from 'vitest'
import { waggle } from '../support/processes.ts'
import { runSql } from '../support/sql.ts'
import { createStore } from '../support/store.ts'

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'waggle data '))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}
const isServing = (folder) => existsSync(join(folder, 'postgres/data/postmaster.pid'))

test('commands that race on a new data folder all work, and the last one stops the database', async () => {
  const env = { WAGGLE_DATA: newFolder() }
  const results = await Promise.all(
    ['a', 'b', 'c'].map((name) => waggle(env, ['signer', 'create', name, '--json'])),
  )
  expect(results.map((result) => result.json())).toEqual(
    ['a', 'b', 'c'].map((credential) => ({ credential, pubkey: expect.stringMatching(/^[0-9a-f]{64}$/) })),
  )
  expect(isServing(env.WAGGLE_DATA)).toBe(false)
  expect((await waggle(env, ['vault', 'rotate', '--json'])).json()).toEqual({ resealed: 3 })
})

test('the local database takes a password, and outlives any but the last process that holds it', async () => {
  const folder = newFolder()
  const settings = readSettings({ ...process.env, WAGGLE_DATA: folder, DATABASE_URL: '' })
  const [first, second] = [await openPostgres(settings), await openPostgres(settings)]
  await expect(
    runSql(Object.assign(new URL(first.url), { password: 'guess' }).href, 'SELECT'),
  ).rejects.toThrow('password')
  await first.close()
  expect((await runSql(second.url, 'SHOW listen_addresses')).rows).toEqual([
    { listen_addresses: '127.0.0.1' },
  ])
  await second.close()
  expect(isServing(folder)).toBe(false)

  writeFileSync(join(folder, 'postgres/data/PG_VERSION'), '99\n')
  await expect(openPostgres({ ...settings, WAGGLE_POSTGRES_BIN: folder })).rejects.toThrow(
    'PostgreSQL 99, which made this data folder',
  )
})

test('a database from a newer release is refused', async () => {
  const { env } = await createStore()
  await runSql(env.DATABASE_URL, `INSERT INTO "Migration" VALUES ('9999_later', 'x')`)
  await expect(migrate(env.DATABASE_URL)).rejects.toThrow('newer or different release')
})

test.for([
  [2, /unknown command/, ['frobnicate'], {}],
  [2, /The roles are/, ['worker', '--role', 'cook'], {}],
  [1, /WAGGLE_LEASE_SECONDS/, ['status'], { WAGGLE_LEASE_SECONDS: 'soon' }],
  [1, /WAGGLE_PUBLIC_URL: must have no path/, ['web'], { WAGGLE_PUBLIC_URL: 'https://example.test/waggle' }],
  [1, /database cannot be reached/, ['status'], { DATABASE_URL: 'postgresql://127.0.0.1:1/none' }],
  [1, /no such file/, ['mapping', 'apply', 'absent.yaml'], {}],
])('exit code %i goes with a message that matches %s', async ([status, message, args, env]) => {
  const result = await waggle({ WAGGLE_DATA: newFolder(), ...env }, [...args, '--json'])
  expect(result).toMatchObject({ status, stderr: expect.stringMatching(message) })
  expect(result.json().error).toMatch(message)
})
