import type { Caller } from '@waggle/access'
import { nameSchema } from '@waggle/core/names'
import { type Artifact, type Revision, statement } from '@waggle/db'
import { z } from 'zod'
import { type CitedEvidence, citedIds, type EvidenceById, loadEvidence } from '../evidence/facts.ts'
import {
  type AcceptanceFailure,
  type ArtifactNode,
  type Backing,
  backingOf,
  checkAcceptance,
  methodOf,
} from '../practice/index.ts'
import { readableProject, readProject } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'
import { type ReviewView, reviewChain } from '../review/records.ts'
import { nextStepFor } from './next-step.ts'
import {
  artifactInput,
  findArtifact,
  findRevision,
  revisionSchema,
  WITH_CURRENT_REVISION,
} from './records.ts'

export const listArtifactsInput = projectInput.extend({
  kind: nameSchema.optional().describe('Only this kind.'),
  status: z
    .enum(['draft', 'final', 'retired'])
    .optional()
    .describe('Only this status. Default: all but retired.'),
  reviewState: z
    .enum(['not_ready', 'awaiting', 'vetoed', 'passed'])
    .optional()
    .describe('Only this state of review.'),
})
export const getArtifactInput = artifactInput.extend({
  revision: revisionSchema.optional().describe('Default: the current one.'),
})

export interface ArtifactSummary
  extends Omit<Artifact, 'projectId'>,
    Pick<Revision, 'title' | 'methodId' | 'author' | 'phase' | 'nodeCount' | 'citedNodes'> {
  failureCount: number
}

export interface NodeBacking {
  level: Backing
  evidence: number
  sources: number
  participants: number
  origins: number
}

export type RevisionSummary = Pick<
  Revision,
  'revision' | 'author' | 'note' | 'phase' | 'createdAt' | 'erasedAt'
>

export interface ArtifactView
  extends Omit<Artifact, 'projectId'>,
    Pick<Revision, 'title' | 'methodId' | 'author' | 'digest'> {
  /** An earlier revision is never final, and its `reviewState` is where its own review ended. */
  currentRevision: number
  nodes: ArtifactNode[]
  failures: AcceptanceFailure[]
  /** By node id. */
  backing: Record<string, NodeBacking>
  /** What the nodes cite. An id that is missing here was withdrawn. */
  evidence: CitedEvidence[]
  revisions: RevisionSummary[]
  reviews: ReviewView[]
  next: string
}

type Optional = string | null
export const selectArtifacts = statement<
  [projectId: string, kind: Optional, status: Optional, reviewState: Optional],
  ArtifactSummary
>(`
  SELECT a.id, kind, title, status, "reviewState", flagged, a.revision, "methodId", author, phase, "nodeCount", "citedNodes",
    jsonb_array_length(failures) AS "failureCount", "updatedAt"
  FROM ${WITH_CURRENT_REVISION}
  WHERE a."projectId" = $1 AND ($2::text IS NULL OR kind = $2) AND coalesce(status::text = $3, status <> 'retired')
    AND ($4::text IS NULL OR "reviewState"::text = $4)
  ORDER BY "updatedAt" DESC, a.id`)

export async function listArtifacts(
  caller: Caller,
  { projectId, kind, status, reviewState }: z.output<typeof listArtifactsInput>,
): Promise<ArtifactSummary[]> {
  await readableProject(caller, projectId)
  return selectArtifacts(caller.db, projectId, kind ?? null, status ?? null, reviewState ?? null)
}

function measureBacking(node: ArtifactNode, evidence: EvidenceById): NodeBacking {
  const standing = node.evidence.flatMap((id) => evidence.get(id) ?? [])
  return {
    level: backingOf(node, evidence),
    evidence: standing.length,
    sources: new Set(standing.map(({ source }) => source)).size,
    participants: new Set(standing.flatMap(({ participants }) => participants)).size,
    origins: standing.reduce((sum, { originCount }) => sum + originCount, 0),
  }
}

export function getArtifact(caller: Caller, input: z.output<typeof getArtifactInput>): Promise<ArtifactView> {
  const { projectId, artifactId } = input
  return readProject(caller, projectId, async (tx) => {
    const artifact = await findArtifact(tx, projectId, artifactId)
    const { revision, title, methodId, author, digest, nodes, ...stored } = await findRevision(
      tx,
      artifact,
      input.revision,
    )
    const evidence = await loadEvidence(tx, projectId, citedIds(nodes))
    const reviews = await reviewChain(tx, projectId, artifactId)
    const revisions = await tx.revision.findMany({
      where: { projectId, artifactId },
      select: { revision: true, author: true, note: true, phase: true, createdAt: true, erasedAt: true },
      orderBy: { revision: 'asc' },
    })
    const isCurrent = revision === artifact.revision
    const failures = isCurrent ? checkAcceptance(methodOf(methodId), nodes, evidence) : stored.failures
    const verdict = reviews.findLast((review) => review.revision === revision)?.verdict
    const unreviewed = failures.length > 0 ? 'not_ready' : 'awaiting'
    return {
      id: artifactId,
      kind: artifact.kind,
      title,
      status: isCurrent ? artifact.status : 'draft',
      reviewState: verdict ? ({ pass: 'passed', veto: 'vetoed' } as const)[verdict] : unreviewed,
      flagged: isCurrent ? artifact.flagged : citedIds(nodes).some((id) => !evidence.has(id)),
      revision,
      currentRevision: artifact.revision,
      methodId,
      author,
      digest,
      updatedAt: artifact.updatedAt,
      nodes,
      failures,
      backing: Object.fromEntries(nodes.map((node) => [node.id, measureBacking(node, evidence)])),
      evidence: [...evidence.values()],
      revisions,
      reviews,
      next: isCurrent
        ? nextStepFor(artifact, failures)
        : `Revision ${artifact.revision} has replaced this one.`,
    }
  })
}
