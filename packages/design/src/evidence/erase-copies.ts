import { isDeepStrictEqual } from 'node:util'
import { chunk } from '@waggle/core/collections'
import type { Transaction } from '@waggle/db'
import { revisionDigest, type StoredRevision } from '../artifacts/records.ts'
import type { PlanStep } from '../orchestration/plans.ts'
import { type ArtifactNode, eraseQuotations, type Kind, kindOf, nodeTypeOf } from '../practice/index.ts'
import type { StoredReview } from '../review/records.ts'
import { ELSEWHERE, type Erase, eraserOf, WHERE_CITED } from './eraser.ts'
import { citedIds, type EvidenceById, loadEvidence } from './facts.ts'
import { isQuotedFrom } from './words.ts'

const PROSE_FIELDS = ['text', 'longText', 'quotation', 'list']
/** Each is loaded with all its revisions. */
const ARTIFACTS_AT_ONCE = 25

/** The bodies that were just erased, by evidence id. */
export type ErasedBodies = ReadonlyMap<string, string>

interface Erasure {
  tx: Transaction
  projectId: string
  erased: ErasedBodies
  /** For a record that cites these ids. */
  eraserFor(cited: string[]): Erase
}

function eraseProse(kind: Kind, node: ArtifactNode, erase: (text: string) => string): ArtifactNode {
  const fields = { ...node.fields }
  for (const { name, type } of nodeTypeOf(kind, node).fields) {
    const value = PROSE_FIELDS.includes(type) && fields[name]
    if (typeof value === 'string') fields[name] = erase(value)
    else if (Array.isArray(value)) fields[name] = value.map(erase)
  }
  return { ...node, label: erase(node.label), fields }
}

const citedIn = (revisions: StoredRevision[], reviews: StoredReview[]): string[] =>
  citedIds([...revisions.flatMap(({ nodes }) => nodes), ...reviews.flatMap(({ rows }) => rows)])

/** Returns whether its current revision lost text or evidence. */
async function eraseFromArtifact(
  { tx, projectId, erased, eraserFor }: Erasure,
  kind: Kind,
  revisions: StoredRevision[],
  reviews: StoredReview[],
  standing: EvidenceById,
): Promise<boolean> {
  const cited = citedIn(revisions, reviews)
  const bodiesOf = (ids: string[]): string[] => ids.flatMap((id) => standing.get(id)?.body ?? [])
  const eraseSparing = eraserFor(cited)
  const erase = (text: string): string => eraseSparing(text, bodiesOf(cited))
  let isTouched = false
  for (const { artifactId, revision, methodId, ...stored } of revisions) {
    const nodes = eraseQuotations(
      kind,
      stored.nodes,
      ({ text, evidence }) => !bodiesOf(evidence).some((body) => isQuotedFrom(text, body)),
    ).map((node) => eraseProse(kind, node, (text) => eraseSparing(text, bodiesOf(node.evidence))))
    const title = erase(stored.title)
    const note = stored.note && erase(stored.note)
    const failures = stored.failures.map((failure) => ({ ...failure, fix: erase(failure.fix) }))
    const digest = revisionDigest(kind.id, { title, methodId, nodes })
    isTouched = digest !== stored.digest || citedIds(nodes).some((id) => erased.has(id))
    if (isDeepStrictEqual([digest, note, failures], [stored.digest, stored.note, stored.failures])) continue
    await tx.revision.update({
      where: { projectId_artifactId_revision: { projectId, artifactId, revision } },
      data: {
        title,
        note,
        failures,
        digest,
        nodes: nodes.map((node) => ({ ...node })),
        erasedAt: new Date(),
      },
    })
  }
  for (const { id, rows: stored } of reviews) {
    const rows = stored.map((row) => ({
      ...row,
      finding: erase(row.finding),
      ...(row.fix && { fix: erase(row.fix) }),
    }))
    if (!isDeepStrictEqual(rows, stored)) await tx.review.update({ where: { id }, data: { rows } })
  }
  return isTouched
}

async function eraseFromArtifacts(erasure: Erasure): Promise<string[]> {
  const { tx, projectId } = erasure
  const where = { projectId }
  const flagged: string[] = []
  for (const artifacts of chunk(
    await tx.artifact.findMany({ where, orderBy: { id: 'asc' } }),
    ARTIFACTS_AT_ONCE,
  )) {
    const these = { projectId, artifactId: { in: artifacts.map(({ id }) => id) } }
    const revisions = (await tx.revision.findMany({
      where: these,
      orderBy: { revision: 'asc' },
    })) as StoredRevision[]
    const reviews = (await tx.review.findMany({ where: these })) as StoredReview[]
    const standing = await loadEvidence(tx, projectId, citedIn(revisions, reviews))
    for (const { id, kind, status } of artifacts) {
      const isOwn = ({ artifactId }: { artifactId: string }): boolean => artifactId === id
      const isTouched = await eraseFromArtifact(
        erasure,
        kindOf(kind),
        revisions.filter(isOwn),
        reviews.filter(isOwn),
        standing,
      )
      if (isTouched && status !== 'retired') flagged.push(id)
    }
  }
  await tx.artifact.updateMany({ where: { projectId, id: { in: flagged } }, data: { flagged: true } })
  return flagged
}

async function eraseFromOtherRecords({ tx, projectId, eraserFor }: Erasure): Promise<void> {
  const where = { projectId }
  const erase = eraserFor([])
  for (const { id, evidenceIds, ...stored } of await tx.handoff.findMany({ where })) {
    const summary = eraserFor(evidenceIds)(stored.summary)
    if (summary !== stored.summary) await tx.handoff.update({ where: { id }, data: { summary } })
  }
  for (const { id, goal, steps } of await tx.plan.findMany({ where })) {
    const data = {
      goal: erase(goal),
      steps: (steps as PlanStep[]).map((step) => ({ ...step, ...(step.note && { note: erase(step.note) }) })),
    }
    if (!isDeepStrictEqual(data, { goal, steps })) await tx.plan.update({ where: { id }, data })
  }
  for (const { receiptId, ...stored } of await tx.gateDecision.findMany({ where })) {
    const rationale = erase(stored.rationale)
    if (rationale !== stored.rationale)
      await tx.gateDecision.updateMany({ where: { projectId, receiptId }, data: { rationale } })
  }
  for (const { id, ...stored } of await tx.boardLink.findMany({ where })) {
    const title = erase(stored.title)
    if (title !== stored.title) await tx.boardLink.update({ where: { id }, data: { title } })
  }
}

async function eraseFromCanvas({ tx, projectId, eraserFor }: Erasure): Promise<void> {
  const where = { projectId }
  const erase = eraserFor([])
  for (const { id, ...stored } of await tx.canvasRow.findMany({ where })) {
    const text = stored.text && erase(stored.text)
    if (text !== stored.text) await tx.canvasRow.update({ where: { id }, data: { text } })
  }
  for (const { eventId, ...stored } of await tx.canvasEdit.findMany({ where })) {
    const data = { content: erase(stored.content), baseline: stored.baseline && erase(stored.baseline) }
    if (data.content !== stored.content || data.baseline !== stored.baseline)
      await tx.canvasEdit.updateMany({ where: { projectId, eventId }, data })
  }
}

/** Takes copies of erased evidence out of every record of the project, and returns the artifacts that it flagged. */
export async function eraseCopies(
  tx: Transaction,
  projectId: string,
  erased: ErasedBodies,
): Promise<string[]> {
  if (erased.size === 0) return []
  const elsewhere = eraserOf([...erased.values()], ELSEWHERE)
  const eraserFor = (cited: string[]): Erase => {
    const whereCited = eraserOf(
      cited.flatMap((id) => erased.get(id) ?? []),
      WHERE_CITED,
    )
    return (text, spared) => whereCited(elsewhere(text, spared), spared)
  }
  const erasure = { tx, projectId, erased, eraserFor }
  await eraseFromOtherRecords(erasure)
  await eraseFromCanvas(erasure)
  return eraseFromArtifacts(erasure)
}
