import { typeOf } from '../definition/schema.ts'
import type { Step } from '../definition/step-type.ts'
import type { RunContext } from './context.ts'
import { RunEnded } from './endings.ts'

/** Returns only if none of the steps ends the run or makes it wait. */
export async function runSteps(context: RunContext, steps: Step[]): Promise<void> {
  for (const step of steps) {
    try {
      await typeOf(step).run(context, step)
    } catch (error) {
      if (error instanceof RunEnded) error.outcome.step ??= step.id
      throw error
    }
  }
}
