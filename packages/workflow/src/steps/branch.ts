import { textSchema } from '@waggle/core/names'
import { z } from 'zod'
import { id } from '../definition/fields.ts'
import { defineStep, type Step } from '../definition/step-type.ts'
import { asConditionTemplate } from '../definition/templates.ts'
import { checkpointed, fill } from '../engine/context.ts'

interface BranchStep extends Step {
  cases: { when: string; steps: Step[] }[]
  otherwise: Step[]
}

/** `taken` is the index of the case, or -1 for `otherwise`. */
const chooseCase = checkpointed(async (context, { cases }: BranchStep, notes) => {
  const taken = cases.findIndex(({ when }) => fill(context, asConditionTemplate(when)) !== '')
  notes.detail = { taken }
  return { taken }
})

export const branch = defineStep<BranchStep>({
  schema: (steps) =>
    z.strictObject({
      id,
      type: z.literal('branch'),
      cases: z
        .array(
          z.strictObject({
            when: textSchema(2000).describe('A Liquid condition. The first that holds is taken.'),
            steps,
          }),
        )
        .min(1)
        .max(20),
      otherwise: steps.default([]),
    }),
  results: ['taken'],
  templates: ({ cases }) => ({ cases: cases.map(({ when }) => ({ when: asConditionTemplate(when) })) }),
  arms: ({ cases, otherwise }) => [
    ...cases.map(({ when, steps }, index) => ({
      place: ['cases', index, 'steps'],
      label: `Case ${index + 1}`,
      condition: when,
      steps,
    })),
    { place: ['otherwise'], label: 'Otherwise', steps: otherwise },
  ],
  flow: 'takes_one_arm',
  async run(context, step): Promise<void> {
    const { taken } = await chooseCase(context, step)
    await context.engine.runSteps(context, step.cases[taken]?.steps ?? step.otherwise)
  },
})
