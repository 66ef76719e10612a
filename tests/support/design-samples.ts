import { defaultMethodOf, exampleOf, KINDS, nodeTypeOf } from '@waggle/design/practice'
import { copied } from './copied-nodes.ts'

export const LONG_TEXTS = [
  'Donaudampfschifffahrtsgesellschaftskapitän'.repeat(11),
  '新しい会員は最初の講習を受けるまで何週間も待たなければなりません。'.repeat(12),
  '👩🏽‍🔧🛠️🎉🇯🇵'.repeat(30),
  'WWW MMM Members Who Wait Many Weeks Mostly Walk Away, '.repeat(9),
]

/** Rewrites every label and every free-text field. */
function reworded(kind, nodes, textAt) {
  return nodes.map((node, index) => {
    const fields = { ...node.fields }
    for (const [offset, { name, type }] of nodeTypeOf(kind, node).fields.entries()) {
      if (!(name in fields)) continue
      if (['text', 'longText', 'quotation'].includes(type)) fields[name] = textAt(index + offset)
      if (type === 'list') fields[name] = [textAt(index + offset)]
    }
    return { ...node, label: textAt(index), fields }
  })
}

/** A kind's example as a final artifact, reworded with `texts` or repeated `copies` times. */
export function sampleArtifact(kind, { texts = [], copies = 1 } = {}) {
  const { nodes } = exampleOf(kind)
  const worded = texts.length > 0 ? reworded(kind, nodes, (index) => texts[index % texts.length]) : nodes
  const evidence = nodes.flatMap((node) => node.evidence).slice(0, 1)
  const review = { reviewer: texts[0] ?? 'sd-critic', at: '2030-02-11T10:00:00.000Z' }
  return {
    id: `larkfield-${kind.id}`,
    kind: kind.id,
    title: texts[0] ?? `${kind.name}: the first month`,
    nodes: copies > 1 ? copied(kind, worded, copies) : worded,
    method: defaultMethodOf(kind).id,
    revision: 2,
    author: texts[0] ?? defaultMethodOf(kind).role,
    reviews: [
      {
        ...review,
        revision: 1,
        verdict: 'veto',
        rows: [
          { finding: texts[0] ?? 'One claim has no source.', fix: texts[0] ?? 'Cite it.', evidence: [] },
        ],
      },
      {
        ...review,
        revision: 2,
        verdict: 'pass',
        rows: [{ finding: 'The claims match their evidence.', evidence }],
      },
    ],
  }
}

export const SAMPLE_FACTS = new Map(
  KINDS.flatMap((kind) => exampleOf(kind).evidence).map((item) => [item.id, item]),
)

export function sampleRecords({ texts = [] } = {}) {
  const [text] = texts
  return {
    project: {
      id: 'larkfield-0a1b2c3d',
      name: text ?? 'Larkfield Makerspace',
      client: text ?? 'Larkfield Trust',
      service: 'From joining to a first finished project',
      fictional: true,
      phase: 'define',
    },
    artifacts: KINDS.map((kind) => sampleArtifact(kind, { texts })),
    evidence: [...SAMPLE_FACTS.values()].map((item) =>
      text ? { ...item, source: text, body: text.repeat(5) } : item,
    ),
    receipts: [
      {
        receiptId: text ?? 'gate-1',
        fromPhase: 'discover',
        toPhase: 'define',
        decision: 'approved',
        approvedBy: text ?? 'Team lead',
        approvedAt: '2030-02-12T09:00:00.000Z',
        rationale: text ?? 'Three sources agree that the wait is the problem.',
        digest: 'c'.repeat(64),
      },
    ],
  }
}
