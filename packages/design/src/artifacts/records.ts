import { digestOf } from '@waggle/core/digest'
import { Refusal } from '@waggle/core/errors'
import { type Artifact, type Revision, statement, type Transaction } from '@waggle/db'
import { z } from 'zod'
import type { AcceptanceFailure, ArtifactNode } from '../practice/index.ts'
import { projectInput } from '../projects/input.ts'

export const artifactIdSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,99}$/, 'must be 1 to 100 letters, digits, dots, hyphens or underscores')
export const artifactInput = projectInput.extend({
  artifactId: artifactIdSchema.describe("The artifact's id."),
})
export const revisionSchema = z.int32().min(1)

export type StoredRevision = Revision & { nodes: ArtifactNode[]; failures: AcceptanceFailure[] }

/** An artifact with its current revision. */
export type CurrentArtifact = Artifact &
  Pick<StoredRevision, 'title' | 'methodId' | 'nodes' | 'digest' | 'author' | 'phase'>

export function revisionDigest(
  kind: string,
  { title, methodId, nodes }: { title: string; methodId: string; nodes: ArtifactNode[] },
): string {
  return digestOf({ kind, title, methodId, nodes })
}

export async function findArtifact(tx: Transaction, projectId: string, id: string): Promise<Artifact> {
  const artifact = await tx.artifact.findUnique({ where: { projectId_id: { projectId, id } } })
  if (artifact) return artifact
  throw new Refusal('not_found', `This project has no artifact ${id}. List its artifacts for their ids.`)
}

export async function findRevision(
  tx: Transaction,
  artifact: Artifact,
  revision = artifact.revision,
): Promise<StoredRevision> {
  const key = { projectId: artifact.projectId, artifactId: artifact.id, revision }
  const stored = await tx.revision.findUnique({ where: { projectId_artifactId_revision: key } })
  if (stored) return stored as StoredRevision
  throw new Refusal('not_found', `The artifact has revisions 1 to ${artifact.revision}.`)
}

export const WITH_CURRENT_REVISION = `
  "Artifact" a JOIN "Revision" r ON (r."projectId", r."artifactId", r.revision) = (a."projectId", a.id, a.revision)`

/** Every artifact that is not retired. */
export const artifactsInUse = statement<[projectId: string], CurrentArtifact>(`
  SELECT a.*, title, "methodId", nodes, digest, author, phase FROM ${WITH_CURRENT_REVISION}
  WHERE a."projectId" = $1 AND status <> 'retired' ORDER BY a.id COLLATE "C"`)
