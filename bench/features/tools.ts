import { randomUUID } from 'node:crypto'
import { exampleOf, KINDS, kindOf, LIMITS } from '@waggle/design/practice'
import { runTool, TOOL_LIST, TOOLS, type ToolName } from '@waggle/tools'
import { copied } from '../../tests/support/copied-nodes.ts'
import { surveyAnswers, word } from '../store/corpus.ts'
import type { Call, Input, Interface } from '../store/interfaces.ts'
import { EMAIL } from '../store/product.ts'
import { IMPORT_FORMATS } from './files.ts'
import { INTERFACES, type Stage, times } from './stage.ts'

const VIEWER = 'viewer@example.test'
const rationale = 'We have heard enough'

/** Calls a tool in the project. One that the interface does not offer goes through the API, untimed. */
type Use = (tool: ToolName, input?: Input, variant?: string) => ReturnType<Call>

function userOf({ tools, time, projectId }: Stage, through: Interface, used: Set<ToolName>): Use {
  return (tool, given, variant) => {
    used.add(tool)
    const input = { ...('projectId' in TOOLS[tool].input.shape && { projectId }), ...given }
    if (through === 'MCP' && (TOOLS[tool].forPeople || tool === 'phase_advance'))
      return tools.API(tool, input)
    return time([tool, variant].join(' ').trim(), through, () => tools[through](tool, input))
  }
}

async function read(use: Use, { evidenceId }: Stage): Promise<void> {
  const known: Input = { evidenceId, artifactId: 'artifact-0', kind: 'journey-map', methodId: 'five-whys' }
  for (const { name, access, input } of TOOL_LIST) {
    if (access !== 'read' || name === 'knowledge') continue
    const required = Object.entries(known).filter(([field]) => input.shape[field]?.safeParse(undefined).error)
    await use(name, Object.fromEntries(required))
  }
  await use('knowledge', { query: 'why people leave' })
  await use('evidence_query', { query: `${word(3)} or ${word(7)}`, cited: false, offset: 100 }, 'filtered')
  await use('evidence_query', { query: 'to be' }, 'for words that are not indexed')
  await use('export_artifact', { artifactId: 'artifact-0', format: 'csv' }, 'as CSV')
  await use('export_report', { format: 'deck' }, 'as a deck')
}

async function write(use: Use, stage: Stage, label: string): Promise<void> {
  const { host, projectId, evidenceId, scaled } = stage
  await use('project_update', { client: label })
  await use('member_add', { email: VIEWER })
  await use('member_remove', { email: VIEWER })
  await use('evidence_add', { source: 'desk', kind: 'quote', body: `Nobody told ${label} why` })
  const some = await host.db.prisma.evidence.findMany({ where: { projectId }, take: scaled(200) })
  await use('evidence_tag', { evidenceIds: some.map(({ id }) => id), add: [label] })

  const draft = { methodId: 'journey-mapping', nodes: exampleOf(kindOf('journey-map')).nodes }
  for (const tool of ['artifact_write', 'method_run'] as const)
    await use('artifact_retire', { artifactId: (await use(tool, { ...draft, title: tool })).id })
  const artifactId = `reviewed-${label}`
  await runTool(host, 'artifact_write', { ...draft, projectId, artifactId })
  const rows = [{ type: 'check', finding: 'It holds.', evidence: [evidenceId] }]
  await use('review', { artifactId, revision: 1, verdict: 'pass', rows })

  const steps = times(scaled(100), (index) => ({ id: `${label}-${index}`, methodId: 'five-whys' }))
  const plan = await use('orchestration_plan', { goal: 'Understand the wait', steps })
  await use('orchestration_dispatch', { planId: plan.id, stepId: `${label}-0` })
  const handoff = await use('orchestration_handoff', {
    type: 'question',
    to: 'sd-researcher',
    summary: 'Who waited?',
  })
  await use('orchestration_close', { handoffId: handoff.id, status: 'done' })
  const board = await use('canvas_add', { url: 'https://boards.example.test/1', title: 'Wall' })
  await use('canvas_remove', { boardId: board.id })
  await use('canvas_refresh')

  const approvedAt = new Date().toISOString()
  const approvalReceipt = { receiptId: label, approvedBy: EMAIL, decision: 'approved', rationale, approvedAt }
  await use('phase_refuse', { rationale })
  await use('phase_advance', { idempotencyKey: randomUUID(), toPhase: 'define', approvalReceipt })
  await use('phase_reopen', { toPhase: 'discover', rationale })
}

async function importFiles(use: Use, { scaled }: Stage, through: Interface): Promise<void> {
  const { id: projectId } = await use('project_create', { name: 'Imports', fictional: true })
  const answers = surveyAnswers(scaled(5000))
  for (const [format, fileOf] of Object.entries(IMPORT_FORMATS)) {
    // Only the server reads a file, so the other interfaces send one of text and one that is not.
    if (through !== 'API' && format !== 'csv' && format !== 'xlsx') continue
    const file = { name: `answers.${format}`, base64: Buffer.from(fileOf(answers)).toString('base64') }
    if (format === 'csv') await use('evidence_preview', { projectId, file })
    await use('evidence_import', { projectId, source: format, file }, format)
  }
}

/** Every tool, through each interface that offers it. One that is left out fails the measure. */
export async function timeTools(stage: Stage): Promise<void> {
  const { tenantId, db } = stage.host
  await db.prisma.user.create({ data: { tenantId, email: VIEWER, name: 'Viewer', role: 'viewer' } })
  const used = new Set<ToolName>()
  const users = INTERFACES.map((through) => ({ through, use: userOf(stage, through, used) }))
  for (const { through, use } of users) {
    await read(use, stage)
    await write(use, stage, through.toLowerCase())
  }
  for (const { through, use } of users) await importFiles(use, stage, through)
  // Last, since what it flags blocks the gate.
  for (const [index, { use }] of users.entries())
    await use('evidence_withdraw', { speaker: `P${index}`, source: 'survey', confirm: true })
  const missed = TOOL_LIST.filter(({ name }) => !used.has(name))
  if (missed.length > 0) throw new Error(`These tools were not timed: ${missed.map(({ name }) => name)}`)
}

/** Each kind's example, repeated up to the most nodes that an artifact may have. */
export async function timeDiagrams({ host, tools, time, projectId, scaled }: Stage): Promise<void> {
  for (const kind of KINDS) {
    const { nodes } = exampleOf(kind)
    const artifact = { projectId, artifactId: kind.id }
    const copies = scaled(10 * Math.floor(LIMITS.nodes / 10 / nodes.length))
    await runTool(host, 'artifact_write', { ...artifact, kind: kind.id, nodes: copied(kind, nodes, copies) })
    for (let round = 0; round < 3; round++)
      await time(`diagram of ${kind.id}`, 'API', () => tools.API('export_artifact', artifact))
  }
}
