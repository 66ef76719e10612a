import { win32 } from 'node:path'
import { authorise, type Caller } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { sha256Hex } from '@waggle/core/ids'
import { textSchema } from '@waggle/core/names'
import { statement } from '@waggle/db'
import { z } from 'zod'
import { assertBodyChosen } from '../import/columns.ts'
import { readOptions } from '../import/options.ts'
import type { Passage } from '../import/passage.ts'
import { readApart } from '../import/read-apart.ts'
import type { FileContents } from '../import/read-file.ts'
import { authorOf, changeProject, readableProject } from '../projects/access.ts'
import { type ProjectInput, projectInput } from '../projects/input.ts'
import { labelSchema, sourceSchema } from './add.ts'
import { changedAnything, type StoredCounts, storePassages } from './store-passages.ts'
import { tagsSchema } from './tags.ts'

const PREVIEW_PASSAGES = 20
/** After this many new rows the planner's statistics are too old to search by. */
const ANALYSE_AFTER_ROWS = 5000

export const previewImportInput = projectInput.extend({
  path: textSchema(4096)
    .optional()
    .describe('A file on your own machine: CSV, TSV, XLSX, WebVTT, SRT, DOCX, text, Markdown or JSON.'),
  file: z
    .strictObject({ name: labelSchema, text: z.string().optional(), base64: z.base64().optional() })
    .refine(
      ({ text, base64 }) => (text === undefined) !== (base64 === undefined),
      'must hold either text or base64',
    )
    .optional()
    .describe('In place of a path: the name of the file, and its content as text or as base64.'),
  ...readOptions.shape,
})
export const importInput = previewImportInput.extend({
  source: sourceSchema,
  tags: tagsSchema.describe('Tags to give everything in the file.'),
})

export interface ImportPreview extends Omit<FileContents, 'passages'> {
  file: string
  passages: number
  distinct: number
  speakers: string[]
  sample: Passage[]
}

export interface ImportResult extends StoredCounts, Pick<FileContents, 'kind' | 'notes'> {
  file: string
  passages: number
  /** The columns that were imported. */
  columns: string[]
}

async function readUpload(
  caller: Caller,
  input: z.output<typeof previewImportInput>,
): Promise<FileContents & { file: string }> {
  authorise(caller, 'design.write')
  await readableProject(caller, input.projectId)
  const { file, path, ...options } = input
  if (path)
    throw new Refusal(
      'invalid',
      'A server reads no path. Send the content in `file`, or use the waggle command.',
    )
  if (!file) throw new Refusal('invalid', 'Give a path or a file.')
  const bytes = file.base64 === undefined ? Buffer.from(file.text ?? '') : Buffer.from(file.base64, 'base64')
  // The Windows form takes both kinds of slash for separators.
  const name = win32.basename(file.name)
  return { ...(await readApart(name, bytes, options)), file: name }
}

/** What an import with the same options would store. */
export async function previewImport(
  caller: Caller,
  input: z.output<typeof previewImportInput>,
): Promise<ImportPreview> {
  const { passages, ...contents } = await readUpload(caller, input)
  return {
    ...contents,
    passages: passages.length,
    distinct: new Set(passages.map(({ body }) => body)).size,
    speakers: [...new Set(passages.map(({ speaker }) => speaker))].filter(Boolean).slice(0, PREVIEW_PASSAGES),
    sample: passages.slice(0, PREVIEW_PASSAGES),
  }
}

// Progress rides on the connection's name: any process can read it before the commit, and it ends with the transaction.
const progressName = (projectId: string): string => `waggle import ${sha256Hex(projectId).slice(0, 24)}`
const setProgress = statement<[name: string]>(`SELECT set_config('application_name', $1, true)`)
const selectProgress = statement<[name: string], { done: number; total: number }>(`
  SELECT split_part(application_name, ' ', 4)::int AS done, split_part(application_name, ' ', 5)::int AS total
  FROM pg_stat_activity WHERE starts_with(application_name, $1)`)

/** Null unless passages are being stored at this moment. */
export async function importProgress(
  caller: Caller,
  { projectId }: ProjectInput,
): Promise<{ done: number; total: number } | null> {
  await readableProject(caller, projectId)
  return (await selectProgress(caller.db, progressName(projectId)))[0] ?? null
}

export async function importEvidence(
  caller: Caller,
  input: z.output<typeof importInput>,
): Promise<ImportResult> {
  const { projectId, source, tags } = input
  const { file, kind, columns, notes, passages } = await readUpload(caller, input)
  assertBodyChosen(columns)
  if (passages.length === 0)
    throw new Refusal('invalid', 'The file has no text to import. Preview it to see how it is read.')
  for (const passage of passages) passage.tags = [...passage.tags, ...tags]
  const counts = await changeProject(caller, 'design.write', projectId, async ({ tx, record }) => {
    const delivery = { projectId, source, kind, file, author: authorOf(caller), passages }
    const stored = await storePassages(tx, delivery, (done, total) =>
      setProgress(tx, `${progressName(projectId)} ${done} ${total}`),
    )
    if (changedAnything(stored)) await record('evidence.import', stored)
    return stored
  })
  if (counts.originsAdded >= ANALYSE_AFTER_ROWS)
    await caller.db.pool.query('ANALYZE (SKIP_LOCKED) "Evidence", "Origin"')
  const imported = columns.filter(({ use }) => use === 'body').map(({ name }) => name)
  return { file, kind, columns: imported, passages: passages.length, ...counts, notes }
}
