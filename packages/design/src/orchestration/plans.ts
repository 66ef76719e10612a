import type { Caller } from '@waggle/access'
import { canonicalJson } from '@waggle/core/digest'
import { assertNoProblems, type FieldProblem } from '@waggle/core/errors'
import { nameSchema, textSchema } from '@waggle/core/names'
import type { Dispatch, Handoff, Plan, Transaction } from '@waggle/db'
import { z } from 'zod'
import { type ArtifactSummary, selectArtifacts } from '../artifacts/read.ts'
import { loadEvidence } from '../evidence/facts.ts'
import { METHODS, methodOf, type Phase, type Role } from '../practice/index.ts'
import { authorOf, changeProject, readProject } from '../projects/access.ts'
import { type ProjectInput, projectInput } from '../projects/input.ts'

const stepSchema = z.strictObject({
  id: nameSchema,
  methodId: nameSchema,
  after: z
    .array(nameSchema)
    .max(100)
    .default([])
    .describe('Earlier steps whose artifacts must be final first.'),
  note: textSchema(2000).optional(),
})
export type PlanStep = z.output<typeof stepSchema>

export const planInput = projectInput.extend({
  goal: textSchema(2000).describe('What the plan is to achieve.'),
  steps: z
    .array(stepSchema)
    .min(1)
    .max(100)
    .describe('Each {id, methodId, after, note}. The method decides the role.'),
})

export interface StepView extends PlanStep {
  role: Role
  kind: string
  /** The id that the step's artifact is to be written under. Its state is the step's. */
  artifactId: string
  state: 'waiting' | 'ready' | 'dispatched' | 'drafted' | 'done'
  dispatches: Omit<Dispatch, 'planId' | 'stepId'>[]
}

export interface PlanView extends Omit<Plan, 'steps' | 'projectId'> {
  steps: StepView[]
}

export interface Orchestration {
  phase: Phase
  plans: PlanView[]
  handoffs: (Handoff & { withdrawnEvidence: string[] })[]
}

function* stepProblems(steps: PlanStep[]): Generator<FieldProblem> {
  const earlier = new Set<string>()
  for (const [index, { id, methodId, after }] of steps.entries()) {
    if (earlier.has(id)) yield { field: `steps[${index}].id`, message: 'is the id of an earlier step' }
    if (!METHODS.some((method) => method.id === methodId))
      yield { field: `steps[${index}].methodId`, message: 'is not a method; list the methods for their ids' }
    if (!after.every((step) => earlier.has(step)))
      yield { field: `steps[${index}].after`, message: 'must name only steps that come before it' }
    earlier.add(id)
  }
}

function planView(
  { projectId: _project, dispatches, ...plan }: Plan & { dispatches: Dispatch[] },
  artifacts: Map<string, ArtifactSummary>,
): PlanView {
  const done = new Set<string>()
  const steps = (plan.steps as PlanStep[]).map((step): StepView => {
    const { role, kind } = methodOf(step.methodId)
    const artifactId = `${step.id}-${plan.id.slice(-8)}`
    const artifact = artifacts.get(artifactId)
    const own = dispatches.flatMap(({ planId: _plan, stepId, ...dispatch }) =>
      stepId === step.id ? dispatch : [],
    )
    let state: StepView['state'] = step.after.every((id) => done.has(id)) ? 'ready' : 'waiting'
    if (own.some(({ status }) => status !== 'unsupported')) state = 'dispatched'
    if (artifact?.kind === kind) state = artifact.status === 'final' && !artifact.flagged ? 'done' : 'drafted'
    if (state === 'done') done.add(step.id)
    return { ...step, role, kind, artifactId, state, dispatches: own }
  })
  return { ...plan, steps }
}

export async function plansOf(tx: Transaction, projectId: string, id?: string): Promise<PlanView[]> {
  const plans = await tx.plan.findMany({
    where: { projectId, id },
    include: { dispatches: { orderBy: { createdAt: 'asc' } } },
    orderBy: { id: 'asc' },
  })
  const artifacts = new Map(
    (await selectArtifacts(tx, projectId, null, null, null)).map((artifact) => [artifact.id, artifact]),
  )
  return plans.map((plan) => planView(plan, artifacts))
}

/** An equal plan is returned instead of a second one. */
export function createPlan(
  caller: Caller,
  { projectId, goal, steps }: z.output<typeof planInput>,
): Promise<PlanView> {
  return changeProject(caller, 'design.write', projectId, async ({ tx, record }) => {
    assertNoProblems('The plan was not stored.', [...stepProblems(steps)])
    let plan = (await tx.plan.findMany({ where: { projectId, goal } })).find(
      (earlier) => canonicalJson(earlier.steps) === canonicalJson(steps),
    )
    if (!plan) {
      plan = await tx.plan.create({ data: { projectId, goal, steps, createdBy: authorOf(caller) } })
      await record('plan.create', { planId: plan.id, steps: steps.length })
    }
    const [view] = await plansOf(tx, projectId, plan.id)
    return view as PlanView
  })
}

export function orchestrationStatus(caller: Caller, { projectId }: ProjectInput): Promise<Orchestration> {
  return readProject(caller, projectId, async (tx, { phase }) => {
    const handoffs = await tx.handoff.findMany({ where: { projectId }, orderBy: { id: 'asc' } })
    const evidence = await loadEvidence(tx, projectId, [
      ...new Set(handoffs.flatMap(({ evidenceIds }) => evidenceIds)),
    ])
    return {
      phase,
      plans: await plansOf(tx, projectId),
      handoffs: handoffs.map((handoff) => ({
        ...handoff,
        withdrawnEvidence: handoff.evidenceIds.filter((id) => !evidence.has(id)),
      })),
    }
  })
}
