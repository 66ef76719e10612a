import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  importSigner,
  Keyring,
  listCredentials,
  openCredential,
  openSigner,
  rotateVaultKeys,
  setCredential,
} from '@waggle/access'
import { retryDeadLetters } from '@waggle/bridge'
import { purgeExpiredText } from '@waggle/bridge/pipeline'
import { createSigner, generateSecretKey } from '@waggle/buzz'
import { keysFolder } from '@waggle/core/settings'
import { expect, test } from 'vitest'
import { createBridge } from '../support/bridge.ts'
import { createAssistant, useModel } from '../support/model-server.ts'
import { createStore } from '../support/store.ts'

async function everyRowAsText({ db }) {
  const { rows } = await db.pool.query(
    `SELECT query_to_xml(format('TABLE %I.%I', schemaname, tablename), true, false, '')::text AS xml
     FROM pg_tables WHERE schemaname = 'public'`,
  )
  return rows.map(({ xml }) => xml).join()
}

test('no secret, message, history or reply is in the database as plain text', async () => {
  const bridge = await createAssistant(() => 'plain-reply', { model: { apiKey: 'plain-key' } })
  const secretKey = generateSecretKey()
  await importSigner(bridge.host, { name: 'known', secretKey })
  await bridge.start()
  const mention = bridge.mention({
    text: 'plain-message',
    replyTo: bridge.mention({ text: 'plain-history', mentions: [] }),
  })
  await bridge.replyTo(mention)
  const rows = await everyRowAsText(bridge)
  expect(rows).toContain(mention.id)
  expect(rows).not.toMatch(new RegExp(`plain-|${secretKey}`))
})

test('each role starts with only its own key files, and cannot open the other class', async () => {
  const bridge = await createBridge()
  const folder = keysFolder(bridge.settings)
  const { sealed } = await bridge.prisma.credential.findFirst()
  expect(() => openSigner(new Keyring(folder, ['provider', 'message']), sealed)).toThrow(
    'may not open signer',
  )

  rmSync(join(folder, 'provider.key'))
  await expect(bridge.start(['runner'])).rejects.toThrow('provider.key is missing')
  await bridge.start(['intake', 'publisher'])
  rmSync(join(folder, 'signer.key'))
  await expect(bridge.start(['publisher'])).rejects.toThrow('signer.key is missing')
})

test('after the keys are rotated the newest opens every credential, and running workers go on', async () => {
  const bridge = await createAssistant(() => 'still here', { model: { apiKey: 'model-key' } })
  const { db, settings, prisma } = bridge
  await bridge.start()
  expect(await rotateVaultKeys(db, settings)).toEqual({ resealed: 2 })
  expect((await bridge.replyTo(bridge.mention())).content).toBe('still here')

  const folder = keysFolder(settings)
  const file = join(folder, 'provider.key')

  writeFileSync(file, readFileSync(file, 'utf8').split('\n')[1])
  const credential = await prisma.credential.findFirst({ where: { provider: 'model' } })
  expect(openCredential(new Keyring(folder, ['provider']), credential)).toBe('model-key')
})

test('a credential can be replaced but not read, and a signer never changes key', async () => {
  const { host, otherTenant, prisma } = await createStore()
  for (const secret of ['first-secret', 'second-secret'])
    await setCredential(host, { provider: 'connector', name: 'crm', secret })
  expect(await listCredentials(host)).toMatchObject([{ name: 'crm', revision: 2 }])
  expect(JSON.stringify(await listCredentials(host))).not.toMatch(/secret|sealed/)
  expect(await listCredentials(await otherTenant())).toEqual([])
  expect(await prisma.auditEntry.count({ where: { action: 'credential.rotate' } })).toBe(1)

  const secretKey = generateSecretKey()
  await importSigner(host, { name: 'agent', secretKey })
  await expect(importSigner(host, { name: 'agent', secretKey: generateSecretKey() })).rejects.toThrow(
    'another key',
  )
  await expect(importSigner(host, { name: 'twin', secretKey })).rejects.toThrow('another name')
  await expect(importSigner(host, { name: 'zero', secretKey: '0'.repeat(64) })).rejects.toThrow(
    'not a secret key',
  )
  const authTag = JSON.stringify(createSigner().attest(createSigner().pubkey))
  await expect(importSigner(host, { name: 'agent', secretKey, authTag })).rejects.toThrow('authTag')
})

test("an owner's attestation admits a signer that the relay does not list", async () => {
  const secretKey = generateSecretKey()
  const { pubkey } = createSigner(secretKey)
  const bridge = await createBridge({
    async edit(mapping, { host, relay, channelId, lead }) {
      await importSigner(host, { name: 'attested', secretKey, authTag: JSON.stringify(lead.attest(pubkey)) })
      relay.addMember(channelId, pubkey, 'bot')
      relay.expel(pubkey)
      Object.assign(mapping.agents[0], { pubkey, credential: 'attested' })
    },
  })
  await bridge.start()
  expect((await bridge.replyTo(bridge.mention({ mentions: [pubkey] }))).pubkey).toBe(pubkey)
})

test("a model's key does not follow it to another address", async () => {
  const bridge = await createAssistant(() => 'hello', { model: { apiKey: 'model-key' } })
  await useModel(bridge.host, bridge.model, { modelId: 'newer' })
  expect(await bridge.prisma.credential.count({ where: { provider: 'model' } })).toBe(1)
  await useModel(bridge.host, { url: 'https://elsewhere.example/v1' })
  expect(await bridge.prisma.credential.count({ where: { provider: 'model' } })).toBe(0)
})

test('old text is purged, unfinished work keeps its text, and a purged event is still not run again', async () => {
  const bridge = await createAssistant(() => ({ status: 401 }))
  const { prisma } = bridge
  const first = await bridge.start()
  const old = bridge.mention()
  await bridge.settled()
  await first.stop()
  await bridge.start(['intake'])
  const unfinished = bridge.mention()
  await bridge.inboxRow(unfinished)

  await purgeExpiredText(bridge)
  expect((await bridge.inboxRow(old)).sealedEvent).not.toBeNull()
  await purgeExpiredText({ ...bridge, settings: { ...bridge.settings, WAGGLE_RETENTION_DAYS: 1e-9 } })
  expect((await bridge.inboxRow(old)).sealedEvent).toBeNull()
  expect(await prisma.outboxPart.findMany()).toMatchObject([{ sealedText: null, sealedEvent: null }])
  expect((await bridge.inboxRow(unfinished)).sealedEvent).not.toBeNull()

  bridge.relay.faults.replay(old)
  await bridge.inboxRow(bridge.mention())
  expect((await bridge.inboxRow(old)).runs).toHaveLength(1)
  await expect(
    retryDeadLetters(bridge.host, { ids: [(await prisma.deadLetter.findFirst()).id], reason: 'x' }),
  ).rejects.toThrow('purged')
})
