import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { missingRoles } from '@waggle/bridge'
import {
  addObserved,
  listCanvasRows,
  removeObserved,
  renderProjectCanvas,
  setPlannedKinds,
  verifyProjectCanvas,
} from '@waggle/team/canvas'
import { expect, test } from 'vitest'
import { csvFile, DEFECT, insight, newProject, refusal, SAID, sharedStore } from '../design/support.ts'
import { waggle } from '../support/processes.ts'

const store = sharedStore()
const channel = { channel: 'sd/makers', channelId: randomUUID() }
const render = async ({ lead, projectId }) =>
  (await renderProjectCanvas(lead, { projectId, ...channel })).markdown

test('with no mapping, it renders the chain of review and the receipt, but no words of evidence', async () => {
  const project = await newProject(store.host)
  const { write, veto, pass, said, sd } = project
  await write({ title: `On “${SAID}”` })
  await veto(1, { rows: [{ ...DEFECT, finding: `Noor said ${SAID}, which is one voice` }] })
  await write({ basedOn: 1, nodes: [insight([said], { confidence: 'low' })] })
  await pass(2)
  await project.approve('define', { receiptId: 'gate/1' })
  await sd.orchestration_handoff({
    type: 'question',
    to: 'sd-researcher',
    summary: SAID,
    evidenceIds: [said],
  })
  const markdown = await render(project)
  expect(markdown).toContain('**Fictional.**')
  expect(markdown).toContain(`| \`evidence:${said}\` | interviews | quote | yes |`)
  expect(markdown).toContain(
    '| Noor said (evidence left out), which is one voice | Lower the confidence | revised in revision 2; revision 2 passed |',
  )
  expect(markdown).toContain('| `receipt:gate/1` | approved | discover to define |')
  expect(markdown).not.toContain('three weeks')
  expect(markdown).not.toContain('@')
  expect(await missingRoles(store.db)).not.toContain('canvas')

  await sd.evidence_withdraw({ speaker: 'Noor', confirm: true })
  const after = await render(project)
  expect(after).toContain('flagged after a withdrawal')
  expect(after).not.toContain(said)
})

test('evidence that has no room on the Canvas is counted, and can be cited, handed over and linked', async () => {
  const project = await newProject(store.host)
  const { lead, projectId, sd, add, write } = project
  const rows = Array.from({ length: 1100 }, (_, index) => `Answer number ${index}`)
  await sd.evidence_import({ source: 'survey', ...csvFile(`text\n${rows.join('\n')}`) })
  const [cited, handed, linked] = [
    await add('Cited'),
    await add('Handed', { kind: 'document' }),
    await add('Linked'),
  ]
  await write({ nodes: [insight([cited])] })
  await sd.orchestration_handoff({ type: 'question', to: 'lead', summary: 'Why?', evidenceIds: [handed] })

  const markdown = await render(project)
  expect(markdown).toContain('1,104 pieces from 2 sources; 1 cited.')
  expect(markdown).toContain('| survey | 1,100 | quote |\n| interviews | 4 | document, quote |')
  expect(markdown).toContain(`| --- |\n| \`evidence:${cited}\` | interviews | quote | yes |`)
  expect(markdown).toMatch(/\d{3} of 1,104 rows shown/)
  async function linkCheck(id) {
    const input = { projectId, ...channel, markdown: `${markdown}\n\`evidence:${id}\`` }
    return (await verifyProjectCanvas(lead, input)).checks.find((check) => check.id === 'links').status
  }
  expect([await linkCheck(linked), await linkCheck('0'.repeat(64))]).toEqual(['passed', 'failed'])
})

test('only the lead edits planned and observed rows, and each change is audited once', async () => {
  const project = await newProject(store.host)
  const { lead, projectId } = project
  const plan = (kinds, caller = lead) => setPlannedKinds(caller, { projectId, kinds })
  await plan(['kpi-tree', 'storyboard'])
  await plan(['storyboard', 'kpi-tree', 'kpi-tree'])
  await expect(plan(['mood-board'])).rejects.toMatchObject(refusal('invalid', 'mood-board'))
  await expect(plan([], project.author)).rejects.toMatchObject(refusal('forbidden'))
  const row = await addObserved(lead, { projectId, text: 'Fridays are out' })
  expect(await addObserved(lead, { projectId, text: 'Fridays are out' })).toEqual(row)
  expect(await render(project)).toContain('| Fridays are out | observed in chat |')

  const other = await newProject(store.host, lead)
  await expect(removeObserved(lead, { projectId: other.projectId, id: row.id })).rejects.toMatchObject(
    refusal('not_found'),
  )
  await removeObserved(lead, { projectId, id: row.id })
  expect(await listCanvasRows(lead, { projectId })).toMatchObject({
    planned: ['kpi-tree', 'storyboard'],
    observed: [],
  })
  expect((await project.audited()).slice(2).map(({ action }) => action)).toEqual([
    'canvas.plan',
    'canvas.observe',
    'canvas.remove_observed',
  ])
})

test('the commands render to a folder and verify it, and exit 1 when a check fails', async () => {
  const { projectId, write } = await newProject(store.host)
  const out = join(store.env.WAGGLE_DATA, 'index')
  const run = async (...args) => {
    const { status, json } = await waggle(store.env, ['canvas', ...args, '--projectId', projectId, '--json'])
    return { code: status, ...json() }
  }
  const renderWith = (kind) =>
    run(
      'render',
      '--channel',
      'sd/makers',
      '--channel-id',
      channel.channelId,
      '--planned',
      'kpi-tree',
      '--planned',
      kind,
      '--out',
      out,
    )
  expect(await renderWith('mood-board')).toMatchObject({
    code: 1,
    error: expect.stringContaining('mood-board'),
  })
  const markdown = readFileSync((await renderWith('storyboard')).file, 'utf8')
  expect(markdown).toContain('| kpi-tree | planned | Not begun |\n| storyboard | planned |')

  const retrieved = join(out, 'retrieved.md')
  writeFileSync(retrieved, `${markdown}\n`)
  const statuses = (...list) => list.map((status) => ({ status }))
  expect(await run('verify', '--canvas-dir', out, '--retrieved', retrieved)).toMatchObject({
    code: 0,
    checks: statuses(...Array(5).fill('passed')),
  })
  await write()
  expect(await run('verify', '--canvas-dir', out)).toMatchObject({
    code: 1,
    checks: statuses('passed', 'passed', 'passed', 'not_run', 'failed'),
  })
})
