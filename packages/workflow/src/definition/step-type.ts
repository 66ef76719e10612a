import type { z } from 'zod'
import type { RunContext } from '../engine/context.ts'

export interface Step {
  id: string
  type: string
}

/** A list of steps within a step. */
export interface Arm {
  /** Where the list is in the step. */
  place: (string | number)[]
  label: string
  condition?: string
  steps: Step[]
}

/** What must exist in the tenant before a workflow that names it is applied. */
export type Names = Partial<Record<'models' | 'acpAgents' | 'tools' | 'actions', (string | undefined)[]>>

/** All that the validator, the graph and the engine know of one type of step. */
export interface StepType<Own extends Step = Step> {
  /** `steps` is the schema of a list of steps, for a type that has arms. */
  schema(steps: z.ZodType<Step[]>): z.ZodType<Own> & z.core.$ZodTypeDiscriminable
  /** The fields that later steps may read, as `steps.ID.FIELD`. */
  results: string[]
  /** The parts of the step whose strings are templates, under their own keys. */
  templates?(step: Own): object
  /** Faults that the schema cannot express, by field. */
  problems?(step: Own): Record<string, string | null | false | undefined>
  names?(step: Own): Names
  /** For the graph: what it calls, or how it ends the run. Operators see it, so it is never a template. */
  subject?(step: Own): string | undefined
  arms?(step: Own): Arm[]
  /** Left out, the step follows its arms, if it has any, and the run goes on. */
  flow?: 'replies' | 'takes_one_arm' | 'takes_every_arm'
  /** Called again on each claim of a run, so whatever must happen once is `checkpointed`. */
  run(context: RunContext, step: Own): Promise<unknown>
}

export const defineStep = <Own extends Step>(type: StepType<Own>): StepType<Own> => type
