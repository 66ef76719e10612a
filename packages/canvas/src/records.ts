export interface Participant {
  name: string
  kind: 'person' | 'agent'
  role: string
  pubkey: string | null
  recordedIn: 'mapping' | 'project'
}

/** Has no place for a body. */
export interface EvidenceRecord {
  id: string
  source: string
  kind: string
}

export interface SourceRecord {
  name: string
  pieces: number
  kinds: string[]
}

export interface ArtifactRecord {
  id: string
  kind: string
  title: string
  revision: number
  status: 'draft' | 'final' | 'retired'
  reviewState: 'not_ready' | 'awaiting' | 'vetoed' | 'passed'
  /** A withdrawal took something from it. */
  flagged: boolean
  owner: string
  nodeCount: number
  citedNodes: number
  evidenceIds: string[]
}

export interface ReviewRecord {
  artifactId: string
  revision: number
  verdict: 'pass' | 'veto'
  reviewer: string
  defects: { finding: string; fix: string }[]
  repairedIn: number | null
  passedIn: number | null
}

export interface ReceiptRecord {
  id: string
  decision: string
  fromPhase: string
  toPhase: string
  decidedBy: string
  /** ISO 8601, in UTC. */
  decidedAt: string
  rationale: string
}

export interface HandoffRecord {
  id: string
  type: string
  from: string
  to: string
  summary: string
  status: 'open' | 'done' | 'declined'
  artifactIds: string[]
  evidenceIds: string[]
}

/** Something that an artifact says, such as a risk or a measure. */
export interface Statement {
  artifactId: string
  text: string
  owner: string | null
}

/** Lists are oldest first where they have an order in time. The order of the others does not matter. */
export interface CanvasRecords {
  project: {
    id: string
    name: string
    client: string | null
    service: string | null
    phase: string
    fictional: boolean
  }
  channel: { id: string; name: string }
  gate: { toPhase: string | null; blockers: { check: string; artifactId: string | null }[] }
  receipts: ReceiptRecord[]
  roster: Participant[]
  /** Counts all the evidence. */
  sources: SourceRecord[]
  /** At least the oldest `MAX_EVIDENCE_ROWS`, and all that is cited here or linked from a Canvas to verify. */
  evidence: EvidenceRecord[]
  /** Ids that may still be cited, though their evidence has been erased. */
  withdrawnEvidence: string[]
  artifacts: ArtifactRecord[]
  reviews: ReviewRecord[]
  handoffs: HandoffRecord[]
  unsupportedDispatches: { stepId: string; host: string }[]
  concerns: (Statement & { type: string })[]
  measures: (Statement & { target: string | null })[]
  registeredKinds: readonly string[]
  plannedKinds: string[]
  /** What someone saw in the channel, for which there is no record. */
  observed: { text: string; kind: string | null; notedBy: string }[]
}
