import { nameSchema, textSchema } from '@waggle/core/names'
import { z } from 'zod'

export const template = (what: string): z.ZodString =>
  textSchema(50_000).describe(`${what} A Liquid template.`)
export const count = (least: number, most: number, usual: number, what: string): z.ZodDefault<z.ZodInt> =>
  z.int().min(least).max(most).default(usual).describe(what)

export const id = z
  .string()
  .regex(
    /^[a-z][a-z0-9_]{0,39}$/,
    'must be 1 to 40 lowercase letters, digits or underscores, starting with a letter',
  )
  .describe('Unique in the workflow. Later steps read its result as steps.ID.')
export const actionName = z.string().regex(/^[\w-]{1,30}\.[\w-]{1,30}$/, 'must be CONNECTOR.ACTION')
export const inputs = z
  .record(z.string(), z.json())
  .default({})
  .describe(
    'Arguments. Strings are templates; one that is a single {{ expression }} keeps the type of its value.',
  )
export const delegateName = z
  .string()
  .min(1)
  .max(100)
  .describe('An agent of the channel: its public key, or its name in the mapping.')
export const deadlineSeconds = count(1, 7 * 86_400, 1800, 'How long a delegate has to report back.')

export const judge = z.strictObject({
  model: nameSchema.optional(),
  criteria: template('What a good answer does.'),
  atLeast: z.number().min(0).max(1).default(0.7).describe('The lowest score that passes.'),
})

export type Judge = z.output<typeof judge>
