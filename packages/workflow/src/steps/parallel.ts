import { z } from 'zod'
import { id } from '../definition/fields.ts'
import { defineStep, type Step } from '../definition/step-type.ts'
import { together } from '../engine/endings.ts'

interface ParallelStep extends Step {
  branches: { steps: Step[] }[]
}

export const parallel = defineStep<ParallelStep>({
  schema: (steps) =>
    z.strictObject({
      id,
      type: z.literal('parallel'),
      branches: z.array(z.strictObject({ steps })).min(2).max(16),
    }),
  results: [],
  arms: ({ branches }) =>
    branches.map(({ steps }, index) => ({
      place: ['branches', index, 'steps'],
      label: `Branch ${index + 1}`,
      steps,
    })),
  flow: 'takes_every_arm',
  run: (context, { branches }) =>
    together(branches.map(({ steps }) => context.engine.runSteps(context, steps))),
})
