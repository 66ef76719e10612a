import type { Caller } from '@waggle/access'
import { assertNoProblems, Refusal } from '@waggle/core/errors'
import { nameSchema, textSchema } from '@waggle/core/names'
import { type Artifact, statement, type Transaction } from '@waggle/db'
import { z } from 'zod'
import { citedIds, type EvidenceById, explainMissing, loadEvidence } from '../evidence/facts.ts'
import {
  type AcceptanceFailure,
  type ArtifactNode,
  checkAcceptance,
  defaultMethodOf,
  type Kind,
  kindOf,
  type Method,
  methodOf,
  methodsOf,
  parseNodes,
} from '../practice/index.ts'
import { authorOf, changeProject } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'
import { withRandomEnd } from '../projects/projects.ts'
import { nextStepFor } from './next-step.ts'
import {
  artifactIdSchema,
  type artifactInput,
  findArtifact,
  findRevision,
  revisionDigest,
  type StoredRevision,
  WITH_CURRENT_REVISION,
} from './records.ts'
import { brokenReferences } from './references.ts'

export const writeArtifactInput = projectInput.extend({
  artifactId: artifactIdSchema
    .optional()
    .describe('To revise or repair an artifact, its id. A new id starts a new one.'),
  kind: nameSchema
    .optional()
    .describe('Such as journey-map. Needed for a new artifact that names no method.'),
  methodId: nameSchema
    .optional()
    .describe("The method whose acceptance rules apply. Default: the kind's first."),
  title: textSchema(200).optional().describe("Default: the title that it has, or the kind's name."),
  nodes: z
    .array(z.record(z.string(), z.unknown()))
    .describe("All of its nodes, each {id, label, fields, evidence}. The kind's template shows the fields."),
  basedOn: z
    .int32()
    .min(0)
    .optional()
    .describe('Refuse unless this is the current revision (0 for a new artifact).'),
  note: textSchema(2000).optional().describe('What changed, and why.'),
})
export type WriteArtifactInput = z.output<typeof writeArtifactInput>

export interface WrittenArtifact
  extends Pick<Artifact, 'id' | 'kind' | 'revision' | 'status' | 'reviewState'> {
  author: string
  /** False when it already read so. */
  changed: boolean
  failures: AcceptanceFailure[]
  next: string
}

const selectEqual = statement<[projectId: string, digest: string], Artifact>(`
  SELECT a.* FROM ${WITH_CURRENT_REVISION} WHERE a."projectId" = $1 AND digest = $2 AND status <> 'retired' LIMIT 1`)

const insertCitations = statement<[projectId: string, artifactId: string, revision: number]>(`
  INSERT INTO "Citation" ("projectId", "artifactId", "nodeId", "evidenceId")
  SELECT $1, $2, node->>'id', cited FROM "Revision", jsonb_array_elements(nodes) node, jsonb_array_elements_text(node->'evidence') cited
  WHERE "projectId" = $1 AND "artifactId" = $2 AND revision = $3`)

function methodFor({ kind: kindId, methodId }: WriteArtifactInput, previous: StoredRevision | null): Method {
  const id = methodId ?? previous?.methodId
  if (!id && !kindId) throw new Refusal('invalid', 'A new artifact needs a kind or a method.')
  const method = id ? methodOf(id) : defaultMethodOf(kindOf(kindId ?? ''))
  const kind = previous ? methodOf(previous.methodId).kind : (kindId ?? method.kind)
  if (kindId && kindId !== kind)
    throw new Refusal('conflict', `That id belongs to a ${kind}. Give the new artifact another.`)
  if (method.kind === kind) return method
  const fitting = methodsOf(kindOf(kind)).map((each) => each.id)
  throw new Refusal(
    'invalid',
    `That method makes a ${method.kind}. The methods for a ${kind} are ${fitting.join(', ')}.`,
  )
}

async function verifiedEvidence(
  tx: Transaction,
  projectId: string,
  kind: Kind,
  nodes: ArtifactNode[],
): Promise<EvidenceById> {
  const ids = citedIds(nodes)
  const evidence = await loadEvidence(tx, projectId, ids)
  const broken = brokenReferences(kind, nodes, evidence, await explainMissing(tx, projectId, ids, evidence))
  assertNoProblems(
    'The artifact was not written: it rests on evidence that is not there.',
    broken.map(({ node, field, message }) => ({
      field: `nodes[${nodes.findIndex(({ id }) => id === node)}].${field}`,
      message,
    })),
  )
  return evidence
}

function written(
  artifact: Artifact,
  author: string,
  failures: AcceptanceFailure[],
  changed: boolean,
): WrittenArtifact {
  const { id, kind, revision, status, reviewState } = artifact
  return {
    id,
    kind,
    revision,
    status,
    reviewState,
    author,
    changed,
    failures,
    next: nextStepFor(artifact, failures),
  }
}

/** Adds a revision, which is a draft until someone else passes it. Writing a retired artifact brings it back. */
export function writeArtifact(caller: Caller, input: WriteArtifactInput): Promise<WrittenArtifact> {
  const { projectId, artifactId, basedOn, note } = input
  return changeProject(caller, 'design.write', projectId, async ({ tx, project, record }) => {
    const named = artifactId
      ? await tx.artifact.findUnique({ where: { projectId_id: { projectId, id: artifactId } } })
      : null
    const previous = named && (await findRevision(tx, named))
    const method = methodFor(input, previous)
    const kind = kindOf(method.kind)
    const nodes = parseNodes(kind, input.nodes)
    const content = { title: input.title ?? previous?.title ?? kind.name, methodId: method.id, nodes }
    const digest = revisionDigest(kind.id, content)
    const failures = checkAcceptance(method, nodes, await verifiedEvidence(tx, projectId, kind, nodes))

    // Repeating a write must not undo a pass, lift a veto or make someone else the author.
    const [equal] = artifactId
      ? previous?.digest === digest
        ? [named]
        : []
      : await selectEqual(tx, projectId, digest)
    if (equal && !equal.flagged && equal.status !== 'retired')
      return written(equal, (await findRevision(tx, equal)).author, failures, false)

    const current = named?.revision ?? 0
    if (basedOn !== undefined && basedOn !== current)
      throw new Refusal(
        'conflict',
        `The artifact is at revision ${current}. Read it again, and make your change to that.`,
      )
    const id = artifactId ?? withRandomEnd(kind.id)
    const revision = current + 1
    const author = authorOf(caller)
    const state = {
      revision,
      status: 'draft',
      reviewState: failures.length > 0 ? 'not_ready' : 'awaiting',
      flagged: false,
    } as const
    const artifact = await tx.artifact.upsert({
      where: { projectId_id: { projectId, id } },
      create: { projectId, id, kind: kind.id, ...state },
      update: state,
    })
    await tx.revision.createMany({
      data: {
        ...content,
        projectId,
        artifactId: id,
        revision,
        nodes: nodes.map((node) => ({ ...node })),
        nodeCount: nodes.length,
        citedNodes: nodes.filter((node) => node.evidence.length > 0).length,
        failures: failures.map((failure) => ({ ...failure })),
        digest,
        author,
        note,
        phase: project.phase,
      },
    })
    await tx.citation.deleteMany({ where: { projectId, artifactId: id } })
    await insertCitations(tx, projectId, id, revision)
    await record('artifact.write', { artifactId: id, kind: kind.id, revision, failures: failures.length })
    return written(artifact, author, failures, true)
  })
}

/** Its history stays, but it no longer counts at the gate or as citing anything. */
export function retireArtifact(
  caller: Caller,
  { projectId, artifactId }: z.output<typeof artifactInput>,
): Promise<Pick<Artifact, 'id' | 'status'>> {
  return changeProject(caller, 'design.lead', projectId, async ({ tx, record }) => {
    const { id, status, flagged, revision } = await findArtifact(tx, projectId, artifactId)
    if (status === 'final' && !flagged)
      throw new Refusal('conflict', 'Only a draft is retired. Veto the final artifact first.')
    if (status !== 'retired') {
      await tx.artifact.update({
        where: { projectId_id: { projectId, id } },
        data: { status: 'retired', citations: { deleteMany: {} } },
      })
      await record('artifact.retire', { artifactId, revision })
    }
    return { id, status: 'retired' }
  })
}
