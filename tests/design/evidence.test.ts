import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { csvFile, insight, newProject, refusal, SAID, sharedStore } from './support.ts'

const store = sharedStore()
const bodies = ({ items }) => items.map(({ body }) => body)

test('the id is the hash of source, kind and body, and holds nothing else', async () => {
  const { sd, said, add } = await newProject(store.host)
  expect(said).toBe(createHash('sha256').update(`interviews quote ${SAID}`).digest('hex'))
  const again = { source: 'interviews', kind: 'quote', body: SAID, speaker: 'Noor' }
  expect(await sd.evidence_add(again)).toEqual({ id: said, created: false, originAdded: false })
  expect(await sd.evidence_add({ ...again, speaker: 'Ivo' })).toEqual({
    id: said,
    created: false,
    originAdded: true,
  })
  await expect(sd.evidence_add({ ...again, body: 'Other words', id: said })).rejects.toMatchObject(
    refusal('conflict'),
  )

  // Joined by spaces, these two read alike.
  await add('quote b', { source: 'a' })
  await expect(add('b', { source: 'a quote' })).rejects.toMatchObject(refusal('conflict', 'different source'))
})

test('projects that hold the same evidence share nothing of it', async () => {
  const [one, two] = [await newProject(store.host), await newProject(store.host)]
  const own = await one.add('Only here')
  await one.sd.evidence_tag({ evidenceIds: [one.said], add: ['waiting'] })
  await one.write()
  expect(await two.sd.evidence_get({ evidenceId: one.said })).toMatchObject({
    tags: [],
    citedBy: [],
    originCount: 1,
  })
  await expect(two.sd.evidence_get({ evidenceId: own })).rejects.toMatchObject(refusal('not_found'))
  await expect(two.write({ nodes: [insight([own])] })).rejects.toMatchObject(
    refusal('invalid', 'not evidence of this project'),
  )
  await one.sd.evidence_withdraw({ speaker: 'Noor', confirm: true })
  expect(bodies(await two.sd.evidence_query())).toEqual([SAID])
})

test('forty equal answers are one row with forty origins, however often they are imported', async () => {
  const { sd } = await newProject(store.host)
  const rows = Array.from({ length: 40 }, (_, index) => `R${index},Too slow,r${index}@example.test`)
  const upload = {
    source: 'survey',
    tags: ['wave 1'],
    ...csvFile(`Respondent,Answer,Email\n${rows.join('\n')}`, 'C:\\Users\\ada\\survey.csv'),
  }
  expect(await sd.evidence_preview({ file: upload.file })).toMatchObject({ passages: 40, distinct: 1 })
  expect((await sd.evidence_query()).total).toBe(1)
  expect(await sd.evidence_import(upload)).toMatchObject({
    passages: 40,
    added: 1,
    originsAdded: 40,
    columns: ['Answer'],
  })
  expect(await sd.evidence_import(upload)).toMatchObject({ added: 0, originsAdded: 0, retagged: 0 })

  const [row] = (await sd.evidence_query({ source: 'survey' })).items
  expect(row).toMatchObject({ body: 'Too slow', originCount: 40, tags: ['wave 1'] })
  const { origins } = await sd.evidence_get({ evidenceId: row.id, limit: 2, offset: 7 })
  expect(origins).toEqual([
    { file: 'survey.csv', locator: 'row 9', section: 'Answer', speaker: 'R7' },
    { file: 'survey.csv', locator: 'row 10', section: 'Answer', speaker: 'R8' },
  ])
})

test('an import that fails in its second batch stores nothing, and shows its progress until then', async () => {
  const { sd, add, projectId } = await newProject(store.host)
  const clash = await add('quote last', { source: 'a' })
  const rows = Array.from({ length: 5000 }, (_, index) => `Answer number ${index}`)

  // An open change to the clashing row holds the import at its second batch.
  const holder = await store.db.pool.connect()
  await holder.query('BEGIN')
  await holder.query('UPDATE "Evidence" SET tags = tags WHERE id = $1 AND "projectId" = $2', [
    clash,
    projectId,
  ])
  const failed = sd
    .evidence_import({ source: 'a quote', ...csvFile(`text\n${rows.join('\n')}\nlast`) })
    .catch((error) => error)
  await expect.poll(() => sd.evidence_progress()).toEqual({ done: 5000, total: 5001 })
  await holder.query('ROLLBACK').finally(() => holder.release())

  expect(await failed).toMatchObject(refusal('conflict'))
  expect(await sd.evidence_progress()).toBeNull()
  expect(await sd.evidence_summary()).toMatchObject({ total: 2, origins: 2 })
})

test('a server reads no path, and a file with nothing in it is refused', async () => {
  const { sd } = await newProject(store.host)
  await expect(sd.evidence_import({ source: 's', path: import.meta.filename })).rejects.toMatchObject(
    refusal('invalid', 'reads no path'),
  )
  await expect(sd.evidence_import({ source: 's', ...csvFile('answer\n') })).rejects.toMatchObject(
    refusal('invalid', 'no text'),
  )
  await expect(sd.evidence_import({ source: 's', ...csvFile('a,b\nYes,No\nYes,No') })).rejects.toMatchObject(
    refusal('invalid', '1 "a", 2 "b"'),
  )
})

test('every page of a search is that part of the ranking of all matches, with their true total', async () => {
  const { sd, projectId } = await newProject(store.host)
  // Ranks tie across the whole file, and the best ones stand both together and apart.
  const rows = Array.from({ length: 600 }, (_, row) => {
    const queues = row > 590 || row % 97 === 0 ? 4 : row % 3
    return `Answer ${row} ${'queue '.repeat(queues)}${'slow '.repeat(row % 2)}`
  })
  await sd.evidence_import({ source: 'survey', ...csvFile(`text\n${rows.join('\n')}`) })
  const { rows: ranking } = await store.db.pool.query(
    `SELECT id FROM "Evidence", to_tsquery('english', 'queue') terms WHERE "projectId" = $1 AND search @@ terms
    ORDER BY ts_rank(search, terms, 1) DESC, seq`,
    [projectId],
  )
  expect(ranking).toHaveLength(406)
  for (const [offset, limit] of [
    [0, 1],
    [0, 5],
    [8, 4],
    [14, 4],
    [100, 200],
    [400, 25],
    [500, 25],
  ]) {
    const { total, items } = await sd.evidence_query({ query: 'queue', offset, limit })
    expect(total).toBe(406)
    expect(items).toMatchObject(ranking.slice(offset, offset + limit))
  }
})

test('search ranks, stems, and ignores case and accents in any script', async () => {
  const { sd, add } = await newProject(store.host)
  const texts = [
    'The card came, and much else happened on that long and rainy day',
    'Card lost, card stolen',
    'Die Übergabe—im Café',
    '新しい会員は講習を待つ',
    'Not for me 👎',
    '100% sure',
  ]
  for (const text of texts) await add(text)
  const found = async (query, rest) => bodies(await sd.evidence_query({ query, ...rest }))
  expect(await found('CARDS')).toEqual([texts[1], texts[0]])
  expect(await found('card -stolen')).toEqual([texts[0]])
  expect(await found('“card stolen”')).toEqual([texts[1]])
  expect(await found('stolen induction')).toEqual([])
  expect((await found('stolen induction', { match: 'any' })).sort()).toEqual([texts[1], SAID])
  for (const query of ['übergabe', 'UBERGABE cafe']) expect(await found(query)).toEqual([texts[2]])
  expect(await found('講習')).toEqual([texts[3]])
  expect(await found('習講')).toEqual([])
  for (const query of ['not for', '👎']) expect(await found(query)).toEqual([texts[4]])
  expect(await found('%')).toEqual([texts[5]])
  for (const match of ['all', 'any'])
    expect(await found(String.raw`zz'); DROP TABLE "Evidence"; \ & | ! :*`, { match })).toEqual([])
})

test('the register filters and pages, and knows who cites what', async () => {
  const { sd, add, said, write } = await newProject(store.host)
  const log = await add('14 people waiting', {
    source: 'desk log',
    kind: 'telemetry',
    tags: ['waiting', 'desk'],
  })
  await sd.evidence_tag({ evidenceIds: [said, log], add: ['waiting'], remove: ['desk'] })
  await write({ title: 'Waiting' })
  const ids = async (filter) => (await sd.evidence_query(filter)).items.map(({ id }) => id)
  for (const filter of [
    { cited: true },
    { citedBy: 'insights' },
    { speaker: 'Noor' },
    { kind: 'quote' },
    { ids: [said] },
    { limit: 1 },
  ])
    expect(await ids(filter)).toEqual([said])
  for (const filter of [{ cited: false }, { source: 'desk log' }, { offset: 1, tags: ['waiting'] }])
    expect(await ids(filter)).toEqual([log])
  expect(await sd.evidence_query({ offset: 5, query: '' })).toEqual({ total: 2, items: [] })
  expect(await ids({ tags: ['desk'] })).toEqual([])
  expect((await sd.evidence_get({ evidenceId: said })).citedBy).toEqual([
    { artifactId: 'insights', title: 'Waiting', kind: 'insight-set', status: 'draft', nodeIds: ['wait'] },
  ])
  expect(await sd.evidence_summary()).toMatchObject({
    total: 2,
    uncited: 1,
    tags: [{ value: 'waiting', count: 2 }],
    speakers: [{ value: 'Noor', count: 1 }],
  })

  await write({ nodes: [insight([log])] })
  expect(await ids({ cited: false })).toEqual([said])
  await sd.artifact_retire({ artifactId: 'insights' })
  expect(await ids({ cited: false })).toEqual([said, log])
})
