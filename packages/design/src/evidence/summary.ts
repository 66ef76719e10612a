import type { Caller } from '@waggle/access'
import { statement } from '@waggle/db'
import { readableProject } from '../projects/access.ts'
import type { ProjectInput } from '../projects/input.ts'

const MAX_VALUES = 500

export interface Tally {
  value: string
  /** Pieces of evidence; for a speaker, origins. */
  count: number
}

export interface EvidenceSummary {
  total: number
  /** Cited by no artifact that is in use. */
  uncited: number
  origins: number
  /** Each list holds the 500 commonest values. */
  kinds: Tally[]
  sources: Tally[]
  tags: Tally[]
  speakers: Tally[]
}

const tally = (value: string, from: string): string => `(
  SELECT coalesce(json_agg(t), '[]') FROM (
    SELECT ${value} AS value, sum(count) AS count FROM ${from} WHERE ${value} <> ''
    GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${MAX_VALUES}) t)`

// Each table is read once.
const selectSummary = statement<[projectId: string], EvidenceSummary>(`
  WITH pieces AS (SELECT kind, source, tags, count(*) FROM "Evidence" WHERE "projectId" = $1 GROUP BY 1, 2, 3),
    origins AS (SELECT speaker, count(*) FROM "Origin" WHERE "projectId" = $1 GROUP BY 1)
  SELECT total,
    total - (SELECT count(*)::int FROM "Evidence" WHERE "projectId" = $1
      AND id = ANY (ARRAY(SELECT "evidenceId" FROM "Citation" WHERE "projectId" = $1))) AS uncited,
    (SELECT coalesce(sum(count), 0)::int FROM origins) AS origins,
    ${tally('kind::text', 'pieces')} AS kinds,
    ${tally('source', 'pieces')} AS sources,
    ${tally('tag', 'pieces, unnest(tags) tag')} AS tags,
    ${tally('speaker', 'origins')} AS speakers
  FROM (SELECT coalesce(sum(count), 0)::int AS total FROM pieces) counted`)

/** What the register can be filtered by. */
export async function summariseEvidence(
  caller: Caller,
  { projectId }: ProjectInput,
): Promise<EvidenceSummary> {
  await readableProject(caller, projectId)
  const [summary] = await selectSummary(caller.db, projectId)
  return summary as EvidenceSummary
}
