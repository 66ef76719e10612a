import type { Prisma, Run, StepState } from '@waggle/db'
import { armsOf, typeOf } from '../definition/schema.ts'
import type { Step } from '../definition/step-type.ts'
import type { Finding } from '../steps/verifiers.ts'

export const STEP_FIELDS = {
  key: true,
  type: true,
  state: true,
  detail: true,
  inputTokens: true,
  outputTokens: true,
  isInherited: true,
  startedAt: true,
  finishedAt: true,
} satisfies Prisma.RunStepSelect

/** What the steps note of themselves. */
interface StepDetail {
  taken?: number
  name?: string
  model?: string
  outcome?: string
  score?: number | null
  rounds?: number
  evidence?: string[]
  chosen?: string
  verified?: boolean
  isRouteReused?: boolean
  candidates?: { model: string; answered: boolean; findings: Finding[] }[]
}

export type StepFacts = Omit<Prisma.RunStepGetPayload<{ select: typeof STEP_FIELDS }>, 'detail'> & {
  detail: StepDetail | null
}

export type NodeState = StepState | 'ahead' | 'not_taken' | 'not_reached'

/** A step's place and names, and none of its prompts, templates or arguments. */
export interface GraphNode {
  id: string
  type: string
  /** What it calls, or how it ends the run. */
  subject: string | null
  arms: { label: string; condition: string | null; nodes: GraphNode[] }[]
  /** Null in a graph that is of no run. */
  state: NodeState | null
  row: StepFacts | null
  /** The turns, calls and rounds within it, in order. */
  inner: StepFacts[]
}

/** A condition is a template, so it is only for those who may read the workflow. */
export function graphOf(steps: Step[], { withConditions }: { withConditions: boolean }): GraphNode[] {
  return steps.map((step) => ({
    ...{
      id: step.id,
      type: step.type,
      subject: typeOf(step).subject?.(step) ?? null,
      state: null,
      row: null,
      inner: [],
    },
    arms: armsOf(step).map(({ label, condition, steps: inner }) => ({
      label,
      condition: (withConditions && condition) || null,
      nodes: graphOf(inner, { withConditions }),
    })),
  }))
}

type Progress = Pick<Run, 'state' | 'finalStep' | 'finishedAt'>

const byKey = new Intl.Collator('en', { numeric: true }).compare

/** Adds how far a run has got. */
export function withProgress(
  nodes: GraphNode[],
  run: Progress,
  rows: StepFacts[],
  isTaken = true,
): GraphNode[] {
  // A run that is cancelled or loses its authority ends without its steps being told.
  const closed = (row: StepFacts): StepFacts =>
    run.finishedAt && !row.finishedAt ? { ...row, state: 'stopped' } : row
  return nodes.map((node) => {
    const [row = null] = rows.filter(({ key }) => key === node.id).map(closed)
    const taken = row?.detail?.taken
    const arms = node.arms.map((arm) => ({
      ...arm,
      nodes: withProgress(
        arm.nodes,
        run,
        rows,
        isTaken && (taken === undefined || arm === node.arms.at(taken)),
      ),
    }))
    const inner = rows
      .filter(({ key }) => key.startsWith(`${node.id}/`))
      .map(closed)
      .sort((a, b) => byKey(a.key, b.key))
    return {
      ...node,
      row,
      arms,
      inner,
      state: isTaken ? (row?.state ?? stateWithoutRow({ ...node, arms }, run)) : 'not_taken',
    }
  })
}

const statesWithin = ({ arms }: GraphNode): (NodeState | null)[] =>
  arms.flatMap(({ nodes }) => nodes.flatMap((node) => [node.state, ...statesWithin(node)]))

function stateWithoutRow(node: GraphNode, { state, finalStep, finishedAt }: Progress): NodeState {
  const { flow } = typeOf(node)
  if (flow === 'replies' && finishedAt && finalStep === node.id) return state === 'failed' ? 'failed' : 'done'
  const within = flow === 'takes_every_arm' ? statesWithin(node) : []
  const unsettled = (['failed', 'stopped', 'running', 'waiting'] as const).find((wanted) =>
    within.includes(wanted),
  )
  if (unsettled) return unsettled
  const unbegun = finishedAt ? 'not_reached' : 'ahead'
  if (!within.includes('done')) return unbegun
  if (!within.includes(unbegun)) return 'done'
  return finishedAt ? 'stopped' : 'running'
}
