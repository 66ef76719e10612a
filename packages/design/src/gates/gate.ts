import type { Caller } from '@waggle/access'
import { digestOf } from '@waggle/core/digest'
import type { GateDecision, Project, Transaction } from '@waggle/db'
import type { CurrentArtifact } from '../artifacts/records.ts'
import { PHASES, type Phase } from '../practice/index.ts'
import { readProject } from '../projects/access.ts'
import type { ProjectInput } from '../projects/input.ts'
import { type FactCheck, type Finding, type Replay, replayChecks } from '../review/factcheck.ts'

export type ApprovedArtifact = { id: string; revision: number; digest: string }

export interface Receipt extends Omit<GateDecision, 'seq' | 'artifacts'> {
  artifacts: ApprovedArtifact[]
}

export interface Blocker extends Omit<Finding, 'check'> {
  check: Finding['check'] | 'final_artifact' | 'last_phase'
}

export interface Gate {
  phase: Phase
  /** Null in the last phase. */
  toPhase: Phase | null
  ready: boolean
  blockers: Blocker[]
  notes: string[]
  factCheck: Pick<FactCheck, 'ok' | 'checked' | 'failureCounts'>
  /** The final artifacts, which are what a person approves. */
  artifacts: Pick<CurrentArtifact, 'id' | 'kind' | 'title' | 'revision' | 'digest' | 'author' | 'phase'>[]
  /** Put it in the receipt, and the approval is refused if those have changed since. */
  digest: string
}

export const approvedArtifacts = (artifacts: Gate['artifacts']): ApprovedArtifact[] =>
  artifacts.map(({ id, revision, digest }) => ({ id, revision, digest }))

export const gateDigest = (project: Project, toPhase: Phase | null, artifacts: Gate['artifacts']): string =>
  digestOf({
    projectId: project.id,
    fromPhase: project.phase,
    toPhase,
    artifacts: approvedArtifacts(artifacts),
  })

export const receiptOf = ({ seq: _seq, ...decision }: GateDecision): Receipt => decision as Receipt

export function gateOf(project: Project, { report, artifacts: inUse }: Replay): Gate {
  const { failures, notes, ...factCheck } = report
  const toPhase = PHASES[PHASES.indexOf(project.phase) + 1] ?? null
  const artifacts = inUse
    .filter(({ status }) => status === 'final')
    .map(({ id, kind, title, revision, digest, author, phase }) => ({
      id,
      kind,
      title,
      revision,
      digest,
      author,
      phase,
    }))
  const blockers: Blocker[] = [...failures]
  const block = (check: Blocker['check'], message: string): void => {
    blockers.unshift({ check, artifactId: null, node: null, message })
  }
  if (artifacts.length === 0)
    block('final_artifact', 'No artifact is final. Write one, and have someone else pass it.')
  else if (!artifacts.some(({ phase }) => phase === project.phase))
    notes.push(`No final artifact was written in ${project.phase}.`)
  if (!toPhase) block('last_phase', 'Deliver is the last phase.')
  const digest = gateDigest(project, toPhase, artifacts)
  return {
    phase: project.phase,
    toPhase,
    ready: blockers.length === 0,
    blockers,
    notes,
    factCheck,
    artifacts,
    digest,
  }
}

/** Oldest first. */
export async function receiptsOf(tx: Transaction, projectId: string): Promise<Receipt[]> {
  return (await tx.gateDecision.findMany({ where: { projectId }, orderBy: { seq: 'asc' } })).map(receiptOf)
}

export function gateStatus(
  caller: Caller,
  { projectId }: ProjectInput,
): Promise<Gate & { receipts: Receipt[] }> {
  return readProject(caller, projectId, async (tx, project) => ({
    ...gateOf(project, await replayChecks(tx, projectId)),
    receipts: await receiptsOf(tx, projectId),
  }))
}
