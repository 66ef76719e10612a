import { setImmediate } from 'node:timers/promises'
import type { Caller } from '@waggle/access'
import { groupBy } from '@waggle/core/collections'
import { statement, type Transaction } from '@waggle/db'
import { AFTER_WITHDRAWAL, nextStepFor } from '../artifacts/next-step.ts'
import { artifactsInUse, type CurrentArtifact, revisionDigest } from '../artifacts/records.ts'
import { brokenReferences } from '../artifacts/references.ts'
import { citedIds, type EvidenceById, explainMissing, loadEvidence } from '../evidence/facts.ts'
import { checkAcceptance, kindOf, methodOf } from '../practice/index.ts'
import { readProject, UNRESOLVED } from '../projects/access.ts'
import type { ProjectInput } from '../projects/input.ts'
import type { StoredReview } from './records.ts'

const MAX_LISTED = 200

export interface Finding {
  check: 'integrity' | 'acceptance' | 'review'
  artifactId: string | null
  node: string | null
  /** What is wrong, and what to do. */
  message: string
}

export interface FactCheck {
  ok: boolean
  checked: { evidence: number; artifacts: number }
  failureCounts: Record<Finding['check'], number>
  /** The first 200. */
  failures: Finding[]
  /** What a person should know, though it fails nothing. */
  notes: string[]
}

const checkEvidence = statement<
  [projectId: string],
  { total: number; altered: string[] | null; orphans: string[] | null }
>(`
  SELECT count(*)::int AS total,
    array_agg(id) FILTER (WHERE id <> encode(sha256(convert_to(source || ' ' || kind || ' ' || body, 'UTF8')), 'hex')) AS altered,
    ARRAY(SELECT id FROM "Evidence" WHERE "projectId" = $1 EXCEPT SELECT "evidenceId" FROM "Origin" WHERE "projectId" = $1) AS orphans
  FROM "Evidence" WHERE "projectId" = $1`)

const selectCurrentReviews = statement<[projectId: string], StoredReview>(`
  SELECT v.* FROM "Review" v JOIN "Artifact" a ON (a."projectId", a.id, a.revision) = (v."projectId", v."artifactId", v.revision)
  WHERE v."projectId" = $1`)

/** Goes by the reviews themselves, not by the state that was stored with the artifact. */
function reviewFault(
  artifact: CurrentArtifact,
  reviews: StoredReview[],
  evidence: EvidenceById,
): string | null {
  if (reviews.some(({ verdict }) => verdict === 'veto'))
    return nextStepFor({ ...artifact, flagged: false, reviewState: 'vetoed' }, [])
  const passes = reviews.filter(({ reviewer }) => ![artifact.author, UNRESOLVED].includes(reviewer))
  if (passes.length === 0 || artifact.status !== 'final')
    return `Revision ${artifact.revision} has not passed. Have someone other than its author review it, or retire it.`
  if (passes.some(({ rows }) => citedIds(rows).some((id) => evidence.has(id)))) return null
  return 'The evidence that its pass cited was withdrawn. Have it reviewed again.'
}

export interface Replay {
  report: FactCheck
  /** Those in use. */
  artifacts: CurrentArtifact[]
  /** What they and their current reviews cite. */
  evidence: EvidenceById
}

const RESTORE = 'It was changed outside Waggle; restore it from a backup.'

function findingsOf(
  artifact: CurrentArtifact,
  reviews: StoredReview[],
  evidence: EvidenceById,
  explain: (id: string) => string,
): Finding[] {
  const { id: artifactId, kind, nodes } = artifact
  const findings: Finding[] = []
  const fail = (check: Finding['check'], message: string, node: string | null = null): void => {
    findings.push({ check, artifactId, node, message })
  }
  if (revisionDigest(kind, artifact) !== artifact.digest)
    fail('integrity', `It no longer matches its digest. ${RESTORE}`)
  if (artifact.flagged) fail('integrity', AFTER_WITHDRAWAL)
  for (const { node, message } of brokenReferences(kindOf(kind), nodes, evidence, explain))
    fail('integrity', message, node)
  for (const { node, message, fix } of checkAcceptance(methodOf(artifact.methodId), nodes, evidence))
    fail('acceptance', `${message} ${fix}`, node)
  const fault = reviewFault(artifact, reviews, evidence)
  if (fault) fail('review', fault)
  return findings
}

export async function replayChecks(tx: Transaction, projectId: string): Promise<Replay> {
  const artifacts = await artifactsInUse(tx, projectId)
  const reviews = await selectCurrentReviews(tx, projectId)
  const ids = citedIds([...artifacts.flatMap(({ nodes }) => nodes), ...reviews.flatMap(({ rows }) => rows)])
  const evidence = await loadEvidence(tx, projectId, ids)
  const explain = await explainMissing(tx, projectId, ids, evidence)
  const reviewsOf = groupBy(reviews, ({ artifactId }) => artifactId)

  // Once the query has gone out, the artifacts are checked here while PostgreSQL checks the evidence.
  const [[stored], ofArtifacts] = await Promise.all([
    checkEvidence(tx, projectId),
    setImmediate().then(() =>
      artifacts.flatMap((each) => findingsOf(each, reviewsOf.get(each.id) ?? [], evidence, explain)),
    ),
  ])
  const ofEvidence = (broken: string[] | null | undefined, fault: string): Finding[] =>
    (broken ?? []).map((id) => ({
      check: 'integrity',
      artifactId: null,
      node: null,
      message: `Evidence ${id} ${fault}. ${RESTORE}`,
    }))
  const failures = [
    ...ofEvidence(stored?.altered, 'no longer matches its id'),
    ...ofEvidence(stored?.orphans, 'has no origin'),
    ...ofArtifacts,
  ]

  const count = (check: Finding['check']): number =>
    failures.filter((failure) => failure.check === check).length
  const unsigned = artifacts
    .filter(({ status, author }) => status === 'final' && author === UNRESOLVED)
    .map(({ id }) => id)
  const report = {
    ok: failures.length === 0,
    checked: { evidence: stored?.total ?? 0, artifacts: artifacts.length },
    failureCounts: {
      integrity: count('integrity'),
      acceptance: count('acceptance'),
      review: count('review'),
    },
    failures: failures.slice(0, MAX_LISTED),
    notes: unsigned
      .slice(0, MAX_LISTED)
      .map((id) => `The author of ${id} is unresolved, so nothing shows that its reviewer was someone else.`),
  }
  return { report, artifacts, evidence }
}

/** Replays integrity, acceptance and review for the evidence and for every artifact that is not retired. */
export function factCheck(caller: Caller, { projectId }: ProjectInput): Promise<FactCheck> {
  return readProject(caller, projectId, async (tx) => (await replayChecks(tx, projectId)).report)
}
