export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
export const idOf = (index) => String(index).padStart(64, '0')

/** Has `size` of every sort of record, with `words` wherever a user's text can go. */
export function sample({ words = 'Plain words', size = 1, evidence = size } = {}) {
  const each = (make) => times(size, (index) => make(`a${index}`, index))
  return {
    project: { id: 'makers', name: words, client: words, service: words, phase: 'define', fictional: false },
    channel: { id: 'c1', name: words },
    gate: { toPhase: 'develop', blockers: each((artifactId) => ({ check: 'review', artifactId })) },
    receipts: each((id) => ({
      id,
      decision: 'approved',
      fromPhase: 'discover',
      toPhase: 'define',
      decidedBy: words,
      decidedAt: '2026-01-02T03:04:05.000Z',
      rationale: words,
    })),
    roster: each((_, index) => ({
      name: words,
      kind: 'person',
      role: words,
      pubkey: idOf(index),
      recordedIn: 'mapping',
    })),
    sources: times(evidence, (index) => ({ name: `${words}${index || ''}`, pieces: 1, kinds: ['quote'] })),
    evidence: times(evidence, (index) => ({
      id: idOf(index),
      source: `${words}${index || ''}`,
      kind: 'quote',
    })),
    withdrawnEvidence: [],
    artifacts: each((id, index) => ({
      id,
      kind: 'storyboard',
      title: words,
      revision: 2,
      status: 'draft',
      reviewState: 'awaiting',
      flagged: false,
      owner: words,
      nodeCount: 4,
      citedNodes: 3,
      evidenceIds: [idOf(index)],
    })),
    reviews: each((artifactId) => ({
      artifactId,
      revision: 1,
      verdict: 'veto',
      reviewer: words,
      defects: [{ finding: words, fix: words }],
      repairedIn: 2,
      passedIn: null,
    })),
    handoffs: each((id) => ({
      id,
      type: 'task',
      from: words,
      to: words,
      summary: words,
      status: 'open',
      artifactIds: [id],
      evidenceIds: [],
    })),
    unsupportedDispatches: each(() => ({ stepId: words, host: words })),
    concerns: each((artifactId) => ({ artifactId, type: 'assumption', text: words, owner: words })),
    measures: each((artifactId) => ({ artifactId, text: words, owner: words, target: words })),
    registeredKinds: ['storyboard', 'test-report', 'recovery-playbook'],
    plannedKinds: ['test-report', 'storyboard'],
    observed: each((_, index) => ({
      text: words,
      kind: index % 2 ? null : 'recovery-playbook',
      notedBy: words,
    })),
  }
}
