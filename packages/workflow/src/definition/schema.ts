import { nameSchema, textSchema } from '@waggle/core/names'
import { z } from 'zod'
import * as stepTypes from '../steps/index.ts'
import type { Arm, Step, StepType } from './step-type.ts'

const STEP_TYPES: Record<string, StepType> = { ...stepTypes }

const steps: z.ZodType<Step[]> = z.lazy(() => z.array(step).max(100))

type StepSchema = ReturnType<StepType['schema']>
const stepSchemas = Object.values(STEP_TYPES).map(({ schema }) => schema(steps))
const step = z.discriminatedUnion('type', stepSchemas as [StepSchema, ...StepSchema[]])

export const workflowSchema = z.strictObject({
  name: nameSchema,
  description: textSchema(1000).optional(),
  steps,
})

export type Workflow = z.output<typeof workflowSchema>

/** The schema admits no step of an unknown type. */
export const typeOf = ({ type }: Step): StepType => STEP_TYPES[type] as StepType

export const armsOf = (step: Step): Arm[] => typeOf(step).arms?.(step) ?? []

export function* everyStep(list: Step[], path: PropertyKey[] = ['steps']): Generator<[Step, PropertyKey[]]> {
  for (const [index, step] of list.entries()) {
    yield [step, [...path, index]]
    for (const { place, steps } of armsOf(step)) yield* everyStep(steps, [...path, index, ...place])
  }
}
