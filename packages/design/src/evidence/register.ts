import type { Caller } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { textSchema } from '@waggle/core/names'
import { type ArtifactStatus, type Origin, statement } from '@waggle/db'
import { z } from 'zod'
import { artifactIdSchema, WITH_CURRENT_REVISION } from '../artifacts/records.ts'
import { EVIDENCE_KINDS, type EvidenceKind } from '../practice/index.ts'
import { readableProject } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'
import { labelSchema } from './add.ts'
import { evidenceIdSchema, explainMissing } from './facts.ts'
import { tagsSchema } from './tags.ts'
import { searchQueryOf } from './words.ts'

const pageFields = {
  limit: z.int().min(1).max(200).default(25).describe('How many to return.'),
  offset: z.int().min(0).max(100_000_000).default(0).describe('How many to skip.'),
}

export const queryEvidenceInput = projectInput.extend({
  query: z
    .union([z.string().trim().max(0), textSchema(500)])
    .optional()
    .describe('Words to search for, best match first. Takes "a phrase", or, and -word.'),
  match: z.enum(['all', 'any']).default('all').describe('Whether every word must be found, or any.'),
  kind: z.enum(EVIDENCE_KINDS).optional().describe('Only this kind.'),
  source: labelSchema.optional().describe('Only this source.'),
  speaker: labelSchema.optional().describe('Only this participant.'),
  tags: tagsSchema.describe('Only evidence with all of these tags.'),
  cited: z.boolean().optional().describe('True for what some artifact cites, false for what nobody does.'),
  citedBy: artifactIdSchema.optional().describe('Only what this artifact cites.'),
  ids: z.array(evidenceIdSchema).max(100).optional().describe('Only these ids.'),
  ...pageFields,
})
export const getEvidenceInput = projectInput.extend({
  evidenceId: evidenceIdSchema.describe("The evidence's id."),
  limit: pageFields.limit.unwrap().default(100).describe('How many origins to return.'),
  offset: pageFields.offset.describe('How many origins to skip.'),
})

export type OriginView = Pick<Origin, 'file' | 'locator' | 'section' | 'speaker'>

export interface Citer {
  artifactId: string
  title: string
  kind: string
  status: ArtifactStatus
  nodeIds: string[]
}

export interface EvidenceView {
  id: string
  source: string
  kind: EvidenceKind
  body: string
  tags: string[]
  createdBy: string
  createdAt: Date
  originCount: number
  /** In a list, only the first. */
  origins: OriginView[]
  citedBy: Citer[]
}

type Filter = [
  projectId: string,
  terms: string | null,
  literal: string | null,
  kind: string | null,
  source: string | null,
  speaker: string | null,
  tags: string[],
  cited: boolean | null,
  citedBy: string | null,
  ids: string[] | null,
]

const selectTerms = statement<[query: string, matchesAny: boolean], { terms: string }>(`
  SELECT CASE WHEN $2::boolean THEN replace(plainto_tsquery('english', $1)::text, ' & ', ' | ')
    ELSE websearch_to_tsquery('english', $1)::text END AS terms`)

// Each statement is planned with its values, so a filter that is not given costs nothing.
const MATCHES = `
  "projectId" = $1
    AND ($2::tsquery IS NULL OR search @@ $2::tsquery)
    AND ($3::text IS NULL OR strpos(lower(body), lower($3)) > 0)
    AND ($4::"EvidenceKind" IS NULL OR kind = $4::"EvidenceKind")
    AND ($5::text IS NULL OR source = $5)
    AND ($6::text IS NULL OR id = ANY(ARRAY(SELECT "evidenceId" FROM "Origin" WHERE "projectId" = $1 AND speaker = $6)))
    AND (cardinality($7::text[]) = 0 OR tags @> $7)
    AND ($8::boolean IS NULL OR $8 = (id IN (SELECT "evidenceId" FROM "Citation" WHERE "projectId" = $1)))
    AND ($9::text IS NULL OR id IN (SELECT "evidenceId" FROM "Citation" WHERE "projectId" = $1 AND "artifactId" = $9))
    AND ($10::text[] IS NULL OR id = ANY($10))`

type Paged = [...Filter, limit: number, offset: number]

interface Page {
  total: number
  ids: string[]
}

const selectOldest = statement<Paged, Page>(`
  SELECT (SELECT count(*)::int FROM "Evidence" WHERE ${MATCHES}) AS total,
    ARRAY(SELECT id FROM "Evidence" WHERE ${MATCHES} ORDER BY seq LIMIT $11 OFFSET $12) AS ids`)

const BLOCK_ROWS = 64
const RANK = 'ts_rank(search, $2::tsquery, 1)'

// One pass counts the matches and finds the best rank in each block of rows. Ties go to the older row, so the best
// N matches lie in the best N blocks, and only those are read again. The union's second half is empty: it hides `seq`
// from the planner, which would otherwise expect as many blocks as rows, and so not share the pass among processes.
const selectBest = statement<Paged, Page>(`
  WITH best AS (
    SELECT block * ${BLOCK_ROWS} AS first, sum(count(*)) OVER () AS total
    FROM (SELECT seq / ${BLOCK_ROWS} AS block, ${RANK} AS rank FROM "Evidence" WHERE ${MATCHES}
      UNION ALL SELECT seq, 0::real FROM "Evidence" WHERE "projectId" = '') matches
    GROUP BY block ORDER BY max(rank) DESC, block LIMIT $11::int + $12::int)
  SELECT coalesce((SELECT max(total)::int FROM best), 0) AS total,
    ARRAY(
      SELECT id FROM best,
        LATERAL (SELECT * FROM "Evidence" WHERE "projectId" = $1
          AND seq >= first AND seq < first + ${BLOCK_ROWS} OFFSET 0) e
      WHERE ${MATCHES} ORDER BY ${RANK} DESC, seq LIMIT $11 OFFSET $12) AS ids`)

const selectViews = statement<
  [projectId: string, ids: string[], origins: number, skipped: number],
  EvidenceView
>(`
  SELECT e.id, source, kind, body, tags, "createdBy", "createdAt",
    (SELECT count(*)::int FROM "Origin" WHERE "evidenceId" = e.id AND "projectId" = $1) AS "originCount",
    (SELECT coalesce(json_agg(o), '[]') FROM (
      SELECT file, locator, section, speaker FROM "Origin" WHERE "evidenceId" = e.id AND "projectId" = $1
      ORDER BY file, length(locator), locator, key LIMIT $3 OFFSET $4) o) AS origins,
    (SELECT coalesce(json_agg(c), '[]') FROM (
      SELECT a.id AS "artifactId", r.title, a.kind, a.status, array_agg("nodeId" ORDER BY "nodeId") AS "nodeIds"
      FROM ${WITH_CURRENT_REVISION} JOIN "Citation" c ON (c."projectId", c."artifactId") = (a."projectId", a.id)
      WHERE c."evidenceId" = e.id AND c."projectId" = $1 GROUP BY 1, 2, 3, 4 ORDER BY 1) c) AS "citedBy"
  FROM unnest($2::text[]) WITH ORDINALITY wanted(id, place),
    LATERAL (SELECT * FROM "Evidence" WHERE id = wanted.id AND "projectId" = $1 LIMIT 1) e
  ORDER BY place`)

export async function queryEvidence(
  caller: Caller,
  input: z.output<typeof queryEvidenceInput>,
): Promise<{ total: number; items: EvidenceView[] }> {
  const { db } = caller
  const { projectId, query, kind, source, speaker, tags, cited, citedBy, ids, limit, offset } = input
  await readableProject(caller, projectId)
  const [parsed] = query ? await selectTerms(db, searchQueryOf(query), input.match === 'any') : []
  // The index leaves out the commonest words and all symbols, so a query of only those is looked for as it is.
  const literal = query && !parsed?.terms ? query.replaceAll('"', '') : null
  const filter: Filter = [
    projectId,
    parsed?.terms || null,
    literal,
    kind ?? null,
    source ?? null,
    speaker ?? null,
    tags,
    cited ?? null,
    citedBy ?? null,
    ids ?? null,
  ]
  const [page] = await (query ? selectBest : selectOldest)(db, ...filter, limit, offset)
  const { total, ids: found } = page as Page
  return { total, items: await selectViews(db, projectId, found, 1, 0) }
}

export async function getEvidence(
  caller: Caller,
  { projectId, evidenceId, limit, offset }: z.output<typeof getEvidenceInput>,
): Promise<EvidenceView> {
  await readableProject(caller, projectId)
  const [view] = await selectViews(caller.db, projectId, [evidenceId], limit, offset)
  if (view) return view
  const explain = await explainMissing(caller.db.prisma, projectId, [evidenceId], new Map())
  throw new Refusal('not_found', explain(evidenceId))
}
