import { nameSchema } from '@waggle/core/names'
import { z } from 'zod'

export const projectInput = z.strictObject({ projectId: nameSchema.describe("The project's id.") })
export type ProjectInput = z.output<typeof projectInput>
