import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { createApp, generateSigner, hostCaller, rotateVaultKeys } from '@waggle/access'
import { getRestore, resumeAfterRestore } from '@waggle/bridge'
import { backUp, generateBackupKey, restoreBackup } from '@waggle/bridge/backups'
import { Decrypter, Encrypter } from 'age-encryption'
import { expect, test } from 'vitest'
import { filesIn, scratchFolder } from '../support/folders.ts'
import { waggle } from '../support/processes.ts'
import { runSql } from '../support/sql.ts'
import { createStore } from '../support/store.ts'
import { createTarget } from './support.ts'

const { identity, recipient } = await generateBackupKey()
const tablesIn = async ({ env }) =>
  (await runSql(env.DATABASE_URL, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`)).rows.map(
    ({ tablename }) => tablename,
  )

async function contentOf(store) {
  const tables = (await tablesIn(store)).filter((name) => !['Migration', 'Process', 'Restore'].includes(name))
  const selects = tables.map((name) => `SELECT '${name} ' || t::text AS row FROM "${name}" t`)
  return (await runSql(store.env.DATABASE_URL, `${selects.join(' UNION ALL ')} ORDER BY 1`)).rows
}

async function createSource() {
  const source = await createStore()
  await generateSigner(source.host, { name: 'first' })
  await rotateVaultKeys(source.db, source.settings)
  // Many chunks of the file, with whatever could be taken for the end of a row.
  await source.prisma.$executeRaw`INSERT INTO "Throttle" (key, points)
    SELECT gen_random_uuid() || ${'\n\\.\n\r\t\u2028\\N 🐝'}, n FROM generate_series(1, 8000) n`
  writeFileSync(join(source.settings.WAGGLE_DATA, 'waggle.yaml'), '# mine\n')
  return { ...source, file: join(scratchFolder(), 'backup.age') }
}

test('a backup is of one instant, and brings back every row and key without a superuser', async () => {
  const source = await createSource()
  const [content, files] = [await contentOf(source), filesIn(source.settings.WAGGLE_DATA)]
  await runSql(source.env.DATABASE_URL, 'CREATE TABLE someone_elses (id int)')
  const writes = []
  await backUp(source.settings, source.file, { recipient }, () => {
    writes.push(createApp(source.host, { name: `made-meanwhile-${writes.length}` }))
  })
  expect((await Promise.all(writes)).length).toBeGreaterThan(1)
  expect(statSync(source.file).mode & 0o777).toBe(0o600)

  const target = await createTarget()
  await restoreBackup(target.settings, source.file, { identity })
  expect(await contentOf(target)).toEqual(content)
  expect(filesIn(target.settings.WAGGLE_DATA)).toEqual(files)
  await expect(target.prisma.auditEntry.deleteMany()).rejects.toThrow('append-only')
  await expect(target.prisma.tenant.deleteMany()).rejects.toThrow(/foreign key/i)

  await expect(restoreBackup(target.settings, source.file, { identity })).rejects.toThrow('already holds')
  expect(await contentOf(target)).toEqual(content)
  const host = await hostCaller(target.db, target.settings)
  await resumeAfterRestore(host, { reason: 'no channel, so no worker is needed' })
  expect(await getRestore(host)).toMatchObject({ state: 'resumed' })
})

test('a bad file or a bad request is refused, and changes nothing', async () => {
  const { settings, file } = await createSource()
  await backUp(settings, file, { recipient })
  const whole = readFileSync(file)
  async function rewritten(from, to) {
    const [decrypter, encrypter] = [new Decrypter(), new Encrypter()]
    decrypter.addIdentity(identity)
    encrypter.addRecipient(recipient)
    return encrypter.encrypt(
      gzipSync(
        gunzipSync(await decrypter.decrypt(whole))
          .toString()
          .replace(from, to),
      ),
    )
  }
  const flipped = Buffer.from(whole)
  flipped[100_000] ^= 1

  const target = await createTarget()
  for (const [bytes, message, key = { identity }] of [
    [whole.subarray(0, -1), 'cut short'],
    [whole.subarray(0, 70_000), 'cut short'],
    [Buffer.concat([whole, Buffer.from('x')]), 'altered'],
    [flipped, 'altered'],
    ['', 'not a Waggle backup'],
    ['some other file\n', 'not a Waggle backup'],
    [whole, 'does not open', await generateBackupKey()],
    [whole, 'does not open', { passphrase: 'it has no passphrase' }],
    [await rewritten('"waggleBackup":1', '"waggleBackup":2'), 'newer release'],
    [await rewritten('0001_init', '9999_later'), 'newer or different release'],
    [await rewritten('"signer.key"', '"../signer.key"'), 'not a Waggle backup'],
    // Whole, and failing only once much of it is loaded.
    [await rewritten('"points"', '"absent"'), 'absent'],
  ]) {
    writeFileSync(`${file}.bad`, bytes)
    await expect(restoreBackup(target.settings, `${file}.bad`, key), message).rejects.toThrow(message)
  }
  expect(await tablesIn(target)).toEqual([])
  expect(existsSync(target.settings.WAGGLE_DATA)).toBe(false)

  const folder = scratchFolder()
  for (const [from, path, lock, message] of [
    [settings, file, { recipient }, 'exists'],
    [settings, 'new', { passphrase: '' }, 'needs a passphrase'],
    [settings, 'new', { recipient: identity }, 'not an age public key'],
    [{ ...settings, WAGGLE_KEYS: folder }, 'new', { recipient }, 'signer.key is missing'],
    [target.settings, 'new', { recipient }, 'nothing of Waggle'],
    [{ ...target.settings, DATABASE_URL: undefined }, 'new', { recipient }, 'holds no database'],
  ]) {
    await expect(backUp(from, resolve(folder, path), lock), message).rejects.toThrow(message)
  }
  const contested = join(scratchFolder(), 'backup.age')
  const takeName = () => writeFileSync(contested, 'made meanwhile')
  await expect(backUp(settings, contested, { recipient }, takeName)).rejects.toThrow('exists')
  expect(filesIn(dirname(contested))).toEqual({ 'backup.age': 'made meanwhile' })
  expect(readdirSync(folder)).toEqual([])
  expect(readFileSync(file).equals(whole)).toBe(true)
})

test('the commands move an external database into a data folder, under a passphrase', async () => {
  const { env, file } = await createSource()
  const passphrase = 'correct horse battery\n'
  expect(await waggle(env, ['backup', file], passphrase)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("and the vault's keys"),
  })
  const local = { WAGGLE_DATA: scratchFolder() }
  const { stdout } = await waggle(local, ['restore', file], passphrase)
  expect(stdout).toMatch(/paused.*revoked or replaced since are live again.*waggle resume/s)
  expect((await waggle(local, ['vault', 'rotate', '--json'])).json()).toEqual({ resealed: 1 })
})
