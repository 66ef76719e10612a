import {
  audit,
  chainHash,
  exportAudit,
  listAuditActions,
  readAudit,
  verifyAudit,
  verifyAuditExport,
} from '@waggle/access'
import { describe, expect, test } from 'vitest'
import { asPerson, createStore } from '../support/store.ts'

/** The tenant's creation is entry 1, and these follow. */
async function storeWith(...changes) {
  const store = await createStore()
  await store.prisma.$transaction(async (tx) => {
    for (const change of changes)
      await audit(tx, store.host, { action: 'app.create', target: 'app', ...change })
  })
  return store
}

const tamper = ({ db }, sql) => db.pool.query(`ALTER TABLE "AuditEntry" DISABLE TRIGGER append_only; ${sql}`)

async function wholeExport(host, format) {
  const pieces = [await exportAudit(host, { format })]
  while (pieces.at(-1).nextCursor)
    pieces.push(await exportAudit(host, { format, cursor: pieces.at(-1).nextCursor }))
  return pieces.map(({ text }) => text).join('')
}

test('the database refuses to change or remove an entry', async () => {
  const { db } = await storeWith({})
  for (const sql of [
    `UPDATE "AuditEntry" SET actor = 'x'`,
    'DELETE FROM "AuditEntry"',
    'TRUNCATE "AuditEntry"',
  ]) {
    await expect(db.pool.query(sql)).rejects.toThrow('append-only')
  }
})

describe('verifying', () => {
  test('changes made at once form one chain', async () => {
    const { prisma, host } = await createStore()
    await Promise.all(
      Array.from({ length: 12 }, () =>
        prisma.$transaction((tx) =>
          audit(tx, host, { action: 'a.b', target: 'é"\n', detail: { z: 1.5, a: ['x'] } }),
        ),
      ),
    )
    const { auditHash } = await prisma.tenant.findFirst()
    expect(await verifyAudit(host, {})).toEqual({
      isIntact: true,
      length: 13,
      head: auditHash,
      problem: null,
    })
  })

  test.for([
    [`UPDATE "AuditEntry" SET actor = 'someone' WHERE seq = 2`, 'Entry 2 was changed.'],
    [`UPDATE "AuditEntry" SET detail = '{"a":1}' WHERE seq = 4`, 'Entry 4 was changed.'],
    [`UPDATE "AuditEntry" SET at = at - interval '1 ms' WHERE seq = 3`, 'Entry 3 was changed.'],
    ['DELETE FROM "AuditEntry" WHERE seq = 1', 'Entry 1 is missing.'],
    ['DELETE FROM "AuditEntry" WHERE seq = 3', 'Entry 3 is missing.'],
    ['DELETE FROM "AuditEntry" WHERE seq = 4', 'The log is cut off after entry 3 of 4.'],
    ['TRUNCATE "AuditEntry"', 'The log is cut off after entry 0 of 4.'],
    ['UPDATE "Tenant" SET "auditLength" = 3', 'The last entry is not the recorded head.'],
  ])('%s is found, in the store and in its export', async ([sql, problem]) => {
    const store = await storeWith({}, {}, {})
    await tamper(store, sql)
    expect(await verifyAudit(store.host, {})).toMatchObject({ isIntact: false, problem })
    expect(await verifyAuditExport((await wholeExport(store.host, 'jsonl')).split('\n'), {})).toMatchObject({
      problem,
    })
  })

  test('a rewrite that also mends the head shows only against a head noted earlier', async () => {
    const store = await storeWith({})
    const { head: since } = await verifyAudit(store.host, {})
    expect(await verifyAudit(store.host, { since })).toMatchObject({ isIntact: true })
    const [first, second] = await store.prisma.auditEntry.findMany({ orderBy: { seq: 'asc' } })
    const hash = chainHash(first.hash, { ...second, actor: 'someone' })
    await tamper(
      store,
      `UPDATE "AuditEntry" SET actor = 'someone', hash = '${hash}' WHERE seq = 2; UPDATE "Tenant" SET "auditHash" = '${hash}'`,
    )
    expect(await verifyAudit(store.host, {})).toMatchObject({ isIntact: true })
    expect(await verifyAudit(store.host, { since })).toMatchObject({ isIntact: false })
  })

  test('an export that is empty, cut short, added to or given an extra field fails', async () => {
    const { host } = await storeWith({}, {})
    const lines = (await wholeExport(host, 'jsonl')).trimEnd().split('\n')
    expect(await verifyAuditExport(lines, {})).toEqual(await verifyAudit(host, {}))
    for (const damaged of [
      [],
      lines.slice(0, -1),
      [...lines, lines[0]],
      lines.with(1, lines[1].replace('{', '{"note":1,')),
      lines.with(1, 'x'),
    ]) {
      expect(await verifyAuditExport(damaged, {})).toMatchObject({ isIntact: false })
    }
  })
})

test('a log of exactly one full piece exports and verifies whole', async () => {
  const { prisma, host } = await createStore()
  const chain = await prisma.auditEntry.findMany()
  while (chain.length < 1000) {
    const entry = { ...chain.at(-1), seq: chain.length + 1 }
    chain.push({ ...entry, hash: chainHash(entry.hash, entry) })
  }
  await prisma.auditEntry.createMany({ data: chain.slice(1) })
  await prisma.tenant.updateMany({ data: { auditLength: 1000, auditHash: chain.at(-1).hash } })
  for (const length of [1000, 1001]) {
    expect(await verifyAudit(host, {})).toMatchObject({ isIntact: true, length })
    expect(await verifyAuditExport((await wholeExport(host, 'jsonl')).split('\n'), {})).toMatchObject({
      isIntact: true,
      length,
    })
    expect((await wholeExport(host, 'csv')).trimEnd().split('\n')).toHaveLength(length + 1)
    await prisma.$transaction((tx) => audit(tx, host, { action: 'a.b', target: 'one more' }))
  }
})

test('no CSV cell is a formula', async () => {
  const { host } = await storeWith(
    ...['=1+1', '+a@example.test', '-1', '@SUM(A1)'].map((target) => ({ target })),
  )
  const rows = (await wholeExport(host, 'csv')).trimEnd().split('\r\n')
  expect(rows[0]).toBe('\uFEFF"seq","at","actor","action","target","appId","detail","hash"')
  expect(rows.slice(2).map((row) => row.split(',')[4])).toEqual([
    `"'=1+1"`,
    `"'+a@example.test"`,
    `"'-1"`,
    `"'@SUM(A1)"`,
  ])
})

test('reading pages by cursor, and takes filters literally', async () => {
  const { prisma, host } = await storeWith(
    { action: 'user.join', target: '100% Ines' },
    { action: 'users.other' },
    { action: 'user.remove', target: 'a_b' },
    { target: 'axb' },
  )
  const read = async (filters) =>
    (await readAudit(host, { limit: 50, ...filters })).entries.map(({ seq }) => seq)
  expect(await readAudit(host, { limit: 2 })).toMatchObject({
    entries: [{ seq: 5 }, { seq: 4 }],
    nextCursor: 4,
  })
  expect(await readAudit(host, { limit: 3, cursor: 4 })).toMatchObject({
    entries: { length: 3 },
    nextCursor: null,
  })
  expect(await read({ action: 'user' })).toEqual([4, 2])
  expect(await read({ search: '%' })).toEqual([2])
  expect(await read({ search: 'A_B' })).toEqual([4])
  const day = (await prisma.auditEntry.findFirst({ where: { seq: 3 } })).at.toISOString().slice(0, 10)
  expect(await read({ from: day, to: day })).toContain(3)
  expect([await read({ to: '2020-01-01' }), await read({ from: '2999-01-01' })]).toEqual([[], []])
})

test("only a tenant's own administrators read its log", async () => {
  const { host, otherTenant } = await storeWith({})
  for (const action of [readAudit, listAuditActions, verifyAudit, exportAudit]) {
    await expect(action(asPerson(host, 'operator'), {})).rejects.toMatchObject({ code: 'forbidden' })
  }
  const other = await otherTenant()
  expect(await listAuditActions(other)).toEqual(['tenant.create'])
  expect((await readAudit(other, { limit: 50 })).entries).toMatchObject([{ target: 'other' }])
  expect(await wholeExport(other, 'jsonl')).not.toContain('app.create')
})
