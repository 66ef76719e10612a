import type { Caller } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { textSchema } from '@waggle/core/names'
import { z } from 'zod'
import { MAX_BODY_LENGTH, MAX_LABEL_LENGTH } from '../import/limits.ts'
import { EVIDENCE_KINDS, evidenceIdOf } from '../practice/index.ts'
import { authorOf, changeProject } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'
import { evidenceIdSchema } from './facts.ts'
import { changedAnything, storePassages } from './store-passages.ts'
import { tagsSchema } from './tags.ts'

export const labelSchema = textSchema(MAX_LABEL_LENGTH)
export const sourceSchema = labelSchema.describe('The study, interview or system that it came from.')

export const originFields = {
  speaker: labelSchema.optional().describe('The participant, by name or code.'),
  file: labelSchema.optional().describe("The file's name."),
  locator: labelSchema.optional().describe('The place in the file, such as "row 12" or "00:04:10".'),
  section: labelSchema.optional().describe('The question or heading that it is under.'),
}

export const addEvidenceInput = projectInput.extend({
  source: sourceSchema,
  kind: z.enum(EVIDENCE_KINDS).describe("Someone's words, a measurement, or part of a document."),
  body: textSchema(MAX_BODY_LENGTH).describe('The text, word for word.'),
  ...originFields,
  tags: tagsSchema.describe('Tags to give it.'),
  id: evidenceIdSchema.optional().describe('The id that you expect. It is refused if the text has another.'),
})

export interface AddedEvidence {
  id: string
  /** False when the project had this source, kind and body already. */
  created: boolean
  originAdded: boolean
}

export function addEvidence(
  caller: Caller,
  input: z.output<typeof addEvidenceInput>,
): Promise<AddedEvidence> {
  const { projectId, source, kind, body, tags, file = '', locator = '', section = '', speaker = '' } = input
  return changeProject(caller, 'design.write', projectId, async ({ tx, record }) => {
    const id = evidenceIdOf(input)
    if (input.id && input.id !== id)
      throw new Refusal(
        'conflict',
        `That id belongs to a different source, kind or body. This one's is ${id}.`,
      )
    const passages = [{ body, tags, locator, section, speaker }]
    const counts = await storePassages(tx, {
      projectId,
      source,
      kind,
      file,
      author: authorOf(caller),
      passages,
    })
    if (counts.withdrawn > 0)
      throw new Refusal(
        'conflict',
        'This participant has withdrawn. If they have consented again, add them under a new code.',
      )
    if (changedAnything(counts)) await record('evidence.add', counts)
    return { id, created: counts.added > 0, originAdded: counts.originsAdded > 0 }
  })
}
