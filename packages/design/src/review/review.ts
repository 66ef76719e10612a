import type { Caller } from '@waggle/access'
import { canonicalJson } from '@waggle/core/digest'
import { assertNoProblems, type FieldProblem, Refusal } from '@waggle/core/errors'
import type { Artifact, Transaction, Verdict } from '@waggle/db'
import { z } from 'zod'
import { nextStepFor } from '../artifacts/next-step.ts'
import {
  artifactIdSchema,
  artifactInput,
  findArtifact,
  findRevision,
  revisionSchema,
  type StoredRevision,
} from '../artifacts/records.ts'
import { assertEvidenceExists, citedIds, loadEvidence } from '../evidence/facts.ts'
import { checkAcceptance, methodOf } from '../practice/index.ts'
import { authorOf, changeProject, readProject, UNRESOLVED } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'
import { type ReviewRow, type ReviewView, reviewChain, reviewRowSchema } from './records.ts'

export const reviewInput = artifactInput.extend({
  revision: revisionSchema.describe('The revision that you read.'),
  verdict: z.enum(['pass', 'veto']).describe('A pass makes this revision final.'),
  rows: z
    .array(reviewRowSchema)
    .max(200)
    .describe(
      'Each {type, node, finding, fix, evidence}. A veto needs a defect with a fix; a pass, a check that cites evidence.',
    ),
})
export const listReviewsInput = projectInput.extend({
  artifactId: artifactIdSchema.optional().describe("Only this artifact's."),
})

export interface ReviewOutcome extends Pick<Artifact, 'revision' | 'status' | 'reviewState'> {
  id: string
  artifactId: string
  verdict: Verdict
  reviewer: string
  next: string
}

function* rowProblems(
  verdict: Verdict,
  rows: ReviewRow[],
  { nodes }: StoredRevision,
): Generator<FieldProblem> {
  if (verdict === 'veto' && !rows.some(({ type }) => type === 'defect'))
    yield { field: 'rows', message: 'a veto needs a defect row with a fix' }
  if (verdict === 'pass' && citedIds(rows).length === 0)
    yield { field: 'rows', message: 'a pass needs a row that cites evidence' }
  for (const [index, { type, node, fix }] of rows.entries()) {
    if (type === 'defect' && verdict === 'pass')
      yield { field: `rows[${index}].type`, message: 'a pass holds no defect; veto it instead' }
    if (type === 'defect' && !fix) yield { field: `rows[${index}].fix`, message: 'a defect needs a fix' }
    if (node && !nodes.some(({ id }) => id === node))
      yield { field: `rows[${index}].node`, message: 'is not a node of this revision' }
  }
}

function assertIndependent(reviewer: string, author: string): void {
  if (reviewer === UNRESOLVED) {
    throw new Refusal(
      'forbidden',
      'A pass needs a reviewer with a name. Run `waggle login EMAIL` to pass it as a person, or let an agent do it (--agent NAME).',
    )
  }
  if (reviewer === author) {
    throw new Refusal(
      'forbidden',
      'You wrote this revision, so someone else must pass it: another lead, or an agent such as sd-critic.',
    )
  }
}

async function assertPassable(
  tx: Transaction,
  artifact: Artifact,
  { methodId, nodes }: StoredRevision,
): Promise<void> {
  if (artifact.flagged || artifact.reviewState === 'vetoed')
    throw new Refusal('conflict', nextStepFor(artifact, []))
  const failures = checkAcceptance(
    methodOf(methodId),
    nodes,
    await loadEvidence(tx, artifact.projectId, citedIds(nodes)),
  )
  assertNoProblems(
    "It cannot pass while it fails its method's acceptance rules.",
    failures.map(({ node, message, fix }) => ({ field: node ?? 'nodes', message: `${message} ${fix}` })),
  )
}

/** A veto stands until the artifact is written again. It can also take back a pass. */
export function reviewArtifact(
  caller: Caller,
  { projectId, artifactId, revision, verdict, rows }: z.output<typeof reviewInput>,
): Promise<ReviewOutcome> {
  return changeProject(caller, 'design.write', projectId, async ({ tx, record }) => {
    const artifact = await findArtifact(tx, projectId, artifactId)
    if (artifact.status === 'retired') throw new Refusal('conflict', nextStepFor(artifact, []))
    if (artifact.revision !== revision)
      throw new Refusal(
        'conflict',
        `The artifact is at revision ${artifact.revision}. Read that one, and review it.`,
      )
    const reviewed = await findRevision(tx, artifact)
    const reviewer = authorOf(caller)
    if (verdict === 'pass') assertIndependent(reviewer, reviewed.author)
    assertNoProblems('The review was not recorded.', [...rowProblems(verdict, rows, reviewed)])
    await assertEvidenceExists(
      tx,
      projectId,
      rows.flatMap(({ evidence }, index) => evidence.map((id) => ({ field: `rows[${index}].evidence`, id }))),
    )
    if (verdict === 'pass') await assertPassable(tx, artifact, reviewed)

    const key = { projectId, artifactId, revision, verdict, reviewer }
    const state =
      verdict === 'pass'
        ? ({ status: 'final', reviewState: 'passed' } as const)
        : ({ status: 'draft', reviewState: 'vetoed' } as const)
    let review = (await tx.review.findMany({ where: key })).find(
      (earlier) => canonicalJson(earlier.rows) === canonicalJson(rows),
    )
    if (!review) {
      review = await tx.review.create({ data: { ...key, rows } })
      await tx.artifact.update({ where: { projectId_id: { projectId, id: artifactId } }, data: state })
      await record(`artifact.${verdict}`, { artifactId, revision })
    }
    return {
      id: review.id,
      artifactId,
      revision,
      verdict,
      reviewer,
      ...state,
      next: nextStepFor({ ...artifact, ...state }, []),
    }
  })
}

export function listReviews(
  caller: Caller,
  { projectId, artifactId }: z.output<typeof listReviewsInput>,
): Promise<ReviewView[]> {
  return readProject(caller, projectId, async (tx) => {
    if (artifactId) await findArtifact(tx, projectId, artifactId)
    return reviewChain(tx, projectId, artifactId)
  })
}
