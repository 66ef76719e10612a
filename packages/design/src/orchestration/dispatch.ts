import type { Caller } from '@waggle/access'
import { found, Refusal } from '@waggle/core/errors'
import { nameSchema } from '@waggle/core/names'
import type { Dispatch, DispatchStatus } from '@waggle/db'
import { z } from 'zod'
import { authorOf, changeProject } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'
import { openHandoff } from './handoffs.ts'
import { plansOf, type StepView } from './plans.ts'

export const dispatchInput = projectInput.extend({
  planId: z.uuid().describe("The plan's id."),
  stepId: nameSchema.describe("The step's id."),
  host: nameSchema
    .default('queue')
    .describe(
      "queue opens a handoff for the step's role; self says that you do it. Any other host is recorded as unsupported.",
    ),
})

const STATUS_BY_HOST = new Map<string, DispatchStatus>([
  ['queue', 'queued'],
  ['self', 'taken'],
])

const instructionFor = ({ methodId, artifactId }: StepView): string =>
  `Follow the method ${methodId}, and write the artifact ${artifactId}.`

/** A dispatch is a record. It starts no process, and never says that it did. */
export function dispatchStep(
  caller: Caller,
  { projectId, planId, stepId, host }: z.output<typeof dispatchInput>,
): Promise<Dispatch & { next: string }> {
  return changeProject(caller, 'design.write', projectId, async (change) => {
    const { tx, record } = change
    const { steps } = found((await plansOf(tx, projectId, planId))[0], 'plan')
    const step = found(
      steps.find(({ id }) => id === stepId),
      'step',
    )
    const status = STATUS_BY_HOST.get(host) ?? 'unsupported'
    const next = {
      taken: instructionFor(step),
      queued: `A handoff waits for ${step.role}. Ask that role to take it.`,
      unsupported: `Waggle cannot start ${host}, and nothing is running. Dispatch to queue or self instead.`,
    }[status]
    const earlier = await tx.dispatch.findUnique({ where: { planId_stepId_host: { planId, stepId, host } } })
    if (earlier) return { ...earlier, next }
    if (step.state === 'waiting')
      throw new Refusal('conflict', `The step waits until these are final: ${step.after.join(', ')}.`)
    if (step.state === 'done') throw new Refusal('conflict', 'The step is done.')

    const createdBy = authorOf(caller)
    const task = {
      projectId,
      type: 'task' as const,
      to: step.role,
      summary: [instructionFor(step), step.note].filter(Boolean).join(' '),
      methodId: step.methodId,
      artifactIds: steps
        .filter(({ id, state }) => step.after.includes(id) && state === 'done')
        .map(({ artifactId }) => artifactId),
      evidenceIds: [],
    }
    const handoff = status === 'queued' ? await openHandoff(change, createdBy, task) : null
    const dispatch = await tx.dispatch.create({
      data: { planId, stepId, host, status, handoffId: handoff?.id, createdBy },
    })
    await record('plan.dispatch', { planId, stepId, host, status })
    return { ...dispatch, next }
  })
}
