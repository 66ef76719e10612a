import { type Database, statement } from '@waggle/db'
import { isQuotedFrom } from '@waggle/design'
import { KINDS } from '@waggle/design/practice'

export type Reference = {
  id: string
  /** Null if the project has nothing of that id. */
  resolvesTo: 'evidence' | 'artifact' | 'receipt' | 'digest' | null
}

export interface CheckedClaims {
  references: Reference[]
  quotations: number
  misquotations: string[]
}

const MAX_CLAIMS = 200
const MIN_QUOTED_WORDS = 4
/** An id, or its start. A part of a UUID or of a link is not one. */
const HEX_ID = /(?<![\w=/-])[0-9a-f]{12,64}(?![\w-])/gi
const ARTIFACT_ID = new RegExp(
  `(?<=\\bartifact:)[\\w.-]*\\w|(?<![\\w-])(?:${KINDS.map(({ id }) => id).join('|')})-[0-9a-f]{8}\\b`,
  'g',
)
const QUOTATION = /["“]([^"“”]+)["”]|^>([^"“”\n\r\u2028\u2029]+)$/gm
const words = new Intl.Segmenter(undefined, { granularity: 'word' })

const resolveIds = statement<
  [projectId: string, hexIds: string[], artifactIds: string[]],
  Reference & { wording: string }
>(`
  SELECT h AS id, 'evidence' AS "resolvesTo", min(e.body) AS wording
  FROM unnest($2::text[]) h JOIN "Evidence" e ON e.id >= h AND e.id < h || 'g' AND e."projectId" = $1 GROUP BY h HAVING count(*) = 1
  UNION ALL
  SELECT a.id, 'artifact', concat_ws(' . ', r.title, (SELECT string_agg(s #>> '{}', ' . ') FROM jsonb_path_query(r.nodes, 'strict $.** ? (@.type() == "string")') s))
  FROM "Artifact" a JOIN "Revision" r ON (r."projectId", r."artifactId", r.revision) = (a."projectId", a.id, a.revision)
  WHERE a."projectId" = $1 AND a.id = ANY ($3)
  UNION ALL
  SELECT "receiptId", 'receipt', rationale FROM "GateDecision" WHERE "projectId" = $1 AND "receiptId" = ANY ($2)
  UNION ALL
  SELECT digest, 'digest', '' FROM (
    SELECT digest FROM "GateDecision" WHERE "projectId" = $1 UNION SELECT digest FROM "Revision" WHERE "projectId" = $1
  ) digests WHERE digest = ANY ($2)`)

/**
 * Resolves each id in a text within one project, and compares each quotation with what the text cites.
 * `otherIds` are known to be no claim on the store, such as members' public keys.
 */
export async function checkClaims(
  db: Database,
  projectId: string | null,
  text: string,
  otherIds: readonly string[],
): Promise<CheckedClaims> {
  const distinct = (values: string[]): string[] => [...new Set(values)]
  const hexIds = distinct((text.match(HEX_ID) ?? []).map((id) => id.toLowerCase())).filter(
    (id) => (/[a-f]/.test(id) || id.length === 64) && !otherIds.some((other) => other.startsWith(id)),
  )
  const artifactIds = distinct(text.match(ARTIFACT_ID) ?? [])
  const resolved =
    projectId && hexIds.length + artifactIds.length > 0
      ? await resolveIds(db, projectId, hexIds, artifactIds)
      : []

  const prose = text.replace(/```[\s\S]*?```/g, '')
  const quotations = distinct(
    [...prose.matchAll(QUOTATION)].map(([, quoted, blockQuoted]) => (quoted ?? blockQuoted ?? '').trim()),
  )
    .map((quotation) => quotation.replace(HEX_ID, ''))
    .filter(
      (quotation) =>
        [...words.segment(quotation.slice(0, 200))].filter(({ isWordLike }) => isWordLike).length >=
        MIN_QUOTED_WORDS,
    )
  // Past the limit a quotation is not compared, and so cannot count as verified.
  const holds = (quotation: string, index: number): boolean =>
    index < MAX_CLAIMS && resolved.some(({ wording }) => isQuotedFrom(quotation, wording))
  return {
    references: [...hexIds, ...artifactIds].map((id) => ({
      id,
      resolvesTo: resolved.find((row) => row.id === id)?.resolvesTo ?? null,
    })),
    quotations: quotations.length,
    misquotations: quotations.filter((quotation, index) => !holds(quotation, index)),
  }
}

export function problemsWith({ references, misquotations }: CheckedClaims): string[] {
  const start = (quotation: string): string =>
    (quotation.length > 60 ? `${[...quotation].slice(0, 60).join('')}…` : quotation).replace(/\s+/g, ' ')
  return [
    ...references
      .filter(({ resolvesTo }) => !resolvesTo)
      .map(({ id }) => `\`${id}\` is not in this project.`),
    ...misquotations.map((quotation) => `“${start(quotation)}” is not in the evidence that is cited.`),
  ]
}
