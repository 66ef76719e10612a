import type { Caller } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { statement, type Transaction } from '@waggle/db'
import { z } from 'zod'
import { changeProject } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'
import { labelSchema, originFields } from './add.ts'
import { eraseCopies } from './erase-copies.ts'
import { type OriginFilter, rememberWithdrawal, sameSpeaker, withdrawnTest } from './withdrawals.ts'

export const withdrawInput = projectInput.extend({
  ...originFields,
  source: labelSchema.optional().describe('Only within this source; on its own, all of it.'),
  confirm: z
    .boolean()
    .default(false)
    .describe('Erase it, for good. Without this, only report what would go.'),
})

export interface WithdrawalReport {
  /** False when it was only tried. */
  done: boolean
  origins: number
  /** Where those origins were, to show whether the name meant one person. */
  sources: string[]
  /** Evidence that was left with no origin. */
  erased: number
  flaggedArtifacts: string[]
  next?: string
}

type Optional = string | null
const deleteOrigins = statement<
  [
    projectId: string,
    speakers: string[] | null,
    source: Optional,
    file: Optional,
    locator: Optional,
    section: Optional,
  ],
  { id: string; source: string }
>(`
  DELETE FROM "Origin" o USING "Evidence" e
  WHERE o."projectId" = $1 AND e."projectId" = $1 AND e.id = o."evidenceId"
    AND ($2::text[] IS NULL OR speaker = ANY($2)) AND ($3::text IS NULL OR source = $3)
    AND ($4::text IS NULL OR file = $4) AND ($5::text IS NULL OR locator = $5) AND ($6::text IS NULL OR section = $6)
  RETURNING e.id, e.source`)

const eraseOrphans = statement<[projectId: string, ids: string], { id: string; body: string }>(`
  WITH erased AS (
    DELETE FROM "Evidence" e USING json_array_elements_text($2::json) touched(id)
    WHERE e.id = touched.id AND "projectId" = $1
      AND NOT EXISTS (SELECT FROM "Origin" WHERE "evidenceId" = e.id AND "projectId" = $1)
    RETURNING e.id, e.body),
  marked AS (INSERT INTO "ErasedEvidence" ("projectId", id) SELECT $1, id FROM erased ON CONFLICT DO NOTHING)
  SELECT * FROM erased`)

async function spellingsOf(tx: Transaction, projectId: string, name: string): Promise<string[]> {
  const speakers = await tx.origin.groupBy({ by: ['speaker'], where: { projectId } })
  return speakers.map(({ speaker }) => speaker).filter((speaker) => sameSpeaker(speaker, name))
}

async function erase(
  tx: Transaction,
  projectId: string,
  filter: OriginFilter,
): Promise<Omit<WithdrawalReport, 'done'>> {
  const { speaker, source = null, file = null, locator = null, section = null } = filter
  const speakers = speaker ? await spellingsOf(tx, projectId, speaker) : null
  const origins = await deleteOrigins(tx, projectId, speakers, source, file, locator, section)
  const erased = await eraseOrphans(tx, projectId, JSON.stringify([...new Set(origins.map(({ id }) => id))]))
  return {
    origins: origins.length,
    sources: [...new Set(origins.map((origin) => origin.source))].sort(),
    erased: erased.length,
    flaggedArtifacts: await eraseCopies(tx, projectId, new Map(erased.map(({ id, body }) => [id, body]))),
  }
}

/** Withdraws a participant, or takes back a file or a source. */
export function withdraw(
  caller: Caller,
  { projectId, confirm, ...filter }: z.output<typeof withdrawInput>,
): Promise<WithdrawalReport> {
  return changeProject(caller, 'design.lead', projectId, async ({ tx, record }) => {
    if (!filter.speaker && !filter.source && !filter.file)
      throw new Refusal('invalid', 'Name a speaker, a source or a file.')
    await tx.$executeRaw`SAVEPOINT trial`
    const report = await erase(tx, projectId, filter)
    if (report.origins === 0) {
      if ((await withdrawnTest(tx, projectId))(filter)) return { done: true, ...report }
      throw new Refusal(
        'not_found',
        "No evidence has that origin. The project's evidence summary lists its speakers and sources.",
      )
    }
    if (!confirm) {
      await tx.$executeRaw`ROLLBACK TO SAVEPOINT trial`
      return { done: false, ...report, next: 'Nothing has changed yet. Confirm to erase this, for good.' }
    }
    // A whole file or source is taken back so that it can be imported properly. A person stays out.
    if (filter.speaker || filter.locator) await rememberWithdrawal(tx, projectId, filter)
    await record('evidence.withdraw', {
      origins: report.origins,
      erased: report.erased,
      flagged: report.flaggedArtifacts.length,
    })
    return { done: true, ...report }
  })
}
