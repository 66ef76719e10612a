import { z } from 'zod'
import { actionName, id, inputs } from '../definition/fields.ts'
import { defineStep } from '../definition/step-type.ts'
import { checkpointed, failWith, fillInputs, type RunContext } from '../engine/context.ts'
import { end, fail } from '../engine/endings.ts'

export const actionSchema = z.strictObject({
  id,
  type: z.literal('action'),
  action: actionName,
  with: inputs,
})
type ActionStep = z.output<typeof actionSchema>

export const action = defineStep<ActionStep>({
  schema: () => actionSchema,
  results: ['status', 'output'],
  templates: (step) => ({ with: step.with }),
  names: (step) => ({ actions: [step.action] }),
  subject: (step) => step.action,
  run: checkpointed(runActionStep),
})

/** The steps after it run only if the action was carried out, or would have been but for observe mode. */
async function runActionStep(
  context: RunContext,
  step: ActionStep,
): Promise<{ status: string; output: unknown }> {
  const result = await context.engine.performAction(
    context,
    step.id,
    step.action,
    fillInputs(context, step.with),
  )
  switch (result.status) {
    case 'invalid':
      throw failWith(context, 'bad_arguments', result.problem)
    case 'unreadable':
      throw fail('lookup_failed', result.logRef, result.isTransient)
    case 'refused':
      throw end('declined', 'I stopped here.', result.reason)
    case 'failed':
      throw end('escalated', 'I stopped here.', result.reason)
    default:
      return result
  }
}
