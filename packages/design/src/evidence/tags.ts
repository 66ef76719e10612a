import type { Caller } from '@waggle/access'
import { textSchema } from '@waggle/core/names'
import { statement, type Transaction } from '@waggle/db'
import { z } from 'zod'
import { MAX_TAG_LENGTH, MAX_TAGS } from '../import/limits.ts'
import { changeProject } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'
import { assertEvidenceExists, evidenceIdSchema } from './facts.ts'

export const tagsSchema = z.array(textSchema(MAX_TAG_LENGTH)).max(MAX_TAGS).default([])

export const tagEvidenceInput = projectInput.extend({
  evidenceIds: z.array(evidenceIdSchema).min(1).max(1000).describe('The evidence to change.'),
  add: tagsSchema.describe('Tags to add.'),
  remove: tagsSchema.describe('Tags to take off.'),
})

const updateTags = statement<[projectId: string, added: string, removed: string[]], { count: number }>(`
  WITH changed AS (
    UPDATE "Evidence" e
    SET tags = ARRAY(SELECT DISTINCT tag FROM unnest(e.tags || given.tags) tag WHERE tag <> ALL($3::text[]) ORDER BY tag)
    FROM json_to_recordset($2::json) given(id text, tags text[])
    WHERE e.id = given.id AND e."projectId" = $1 AND (NOT e.tags @> given.tags OR e.tags && $3::text[])
    RETURNING 1)
  SELECT count(*)::int FROM changed`)

/** Returns how many pieces of evidence changed. */
export async function changeTags(
  tx: Transaction,
  projectId: string,
  added: { id: string; tags: string[] }[],
  removed: string[] = [],
): Promise<number> {
  const [changed] = await updateTags(tx, projectId, JSON.stringify(added), removed)
  return changed?.count ?? 0
}

export function tagEvidence(
  caller: Caller,
  { projectId, evidenceIds, add, remove }: z.output<typeof tagEvidenceInput>,
): Promise<{ changed: number }> {
  return changeProject(caller, 'design.write', projectId, async ({ tx, record }) => {
    await assertEvidenceExists(
      tx,
      projectId,
      evidenceIds.map((id, index) => ({ field: `evidenceIds[${index}]`, id })),
    )
    const tags = add.filter((tag) => !remove.includes(tag))
    const changed = await changeTags(
      tx,
      projectId,
      [...new Set(evidenceIds)].map((id) => ({ id, tags })),
      remove,
    )
    if (changed > 0) await record('evidence.tag', { changed })
    return { changed }
  })
}
