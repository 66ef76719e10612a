import { audit, authorise, type Caller, describeActor, lockTenant } from '@waggle/access'
import { digestOf } from '@waggle/core/digest'
import { assertNoProblems, type FieldProblem, found } from '@waggle/core/errors'
import { stringify } from 'yaml'
import { z } from 'zod'
import { recheckPendingActions } from '../actions/recheck-pending.ts'
import { type GraphNode, graphOf } from '../operations/graph.ts'
import type { AgentTool } from '../tools.ts'
import {
  type Applied,
  type ApplyInput,
  nextVersion,
  type VersionInput,
  type VersionSummary,
  versionSummary,
} from '../versions.ts'
import { BUILT_INS } from './built-ins.ts'
import { referenceProblems } from './check-references.ts'
import { loadWorkflow } from './load-workflow.ts'
import { INVALID_WORKFLOW, parseWorkflow } from './parse-workflow.ts'
import { type Workflow, workflowSchema } from './schema.ts'

export interface WorkflowSummary {
  name: string
  description: string | null
  /** 0 for a built-in workflow. */
  version: number
  createdAt: Date | null
}

export interface WorkflowDetail {
  version: number
  source: string
  definition: Workflow
  graph: GraphNode[]
  history: VersionSummary[]
}

export const workflowJsonSchema = (): object => z.toJSONSchema(workflowSchema, { io: 'input' })

/** Runs that have begun keep their version, but an action that they have yet to dispatch is stopped. */
export async function applyWorkflow(
  caller: Caller,
  input: ApplyInput,
  tools: readonly Pick<AgentTool, 'name'>[],
): Promise<Applied> {
  authorise(caller, 'workflows.manage')
  const { tenantId } = caller
  const definition = parseWorkflow(input.source)
  const { name } = definition
  return caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, tenantId)
    assertNoProblems(INVALID_WORKFLOW, await referenceProblems(tx, caller, definition, tools))
    const digest = digestOf(definition)
    const latest = await tx.workflowVersion.findFirst({
      where: { tenantId, name },
      orderBy: { version: 'desc' },
    })
    const applied = nextVersion(name, latest, input)
    if (!applied.isNew || input.dryRun) return applied

    const { version } = applied
    const stored = { definition: JSON.parse(JSON.stringify(definition)), source: input.source, digest }
    await tx.workflowVersion.create({
      data: { tenantId, name, version, ...stored, createdBy: describeActor(caller.actor) },
    })
    await audit(tx, caller, { action: 'workflow.apply', target: name, detail: { version, digest } })
    await recheckPendingActions(tx, {
      tenantId,
      binding: { path: ['workflow'], equals: latest?.digest ?? '' },
    })
    return applied
  })
}

/** For an editor: a workflow that only names things which are missing can still be drawn. */
export async function previewWorkflow(
  caller: Caller,
  { source }: Pick<ApplyInput, 'source'>,
  tools: readonly Pick<AgentTool, 'name'>[],
): Promise<{ name: string; graph: GraphNode[]; problems: FieldProblem[] }> {
  authorise(caller, 'workflows.manage')
  const workflow = parseWorkflow(source)
  const problems = await referenceProblems(caller.db.prisma, caller, workflow, tools)
  return { name: workflow.name, graph: graphOf(workflow.steps, { withConditions: true }), problems }
}

export async function listWorkflows(caller: Caller): Promise<WorkflowSummary[]> {
  authorise(caller, 'workflows.manage')
  const stored = await caller.db.prisma.$queryRaw<WorkflowSummary[]>`
    SELECT DISTINCT ON (name) name, definition->>'description' AS description, version, "createdAt"
    FROM "WorkflowVersion" WHERE "tenantId" = ${caller.tenantId}::uuid ORDER BY name, version DESC`
  return [
    ...stored,
    ...BUILT_INS.map(({ name, description = null }) => ({ name, description, version: 0, createdAt: null })),
  ]
}

export async function getWorkflow(
  caller: Caller,
  { name, version: wanted }: VersionInput,
): Promise<WorkflowDetail> {
  authorise(caller, 'workflows.manage')
  const { tenantId, db } = caller
  const { definition, version } = found(await loadWorkflow(db.prisma, tenantId, name, wanted), 'workflow')
  const row = await db.prisma.workflowVersion.findFirst({
    where: { tenantId, name, version },
    select: { source: true },
  })
  const history = await db.prisma.workflowVersion.findMany({ where: { tenantId, name }, ...versionSummary })
  const graph = graphOf(definition.steps, { withConditions: true })
  return { version, definition, graph, history, source: row?.source ?? stringify(definition) }
}
