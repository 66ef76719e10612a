import { spreadsheetCsv } from '@waggle/core/csv'
import { BACKING_LABELS, backingOf, type EvidenceFacts, kindOf } from '../practice/index.ts'
import type { ExportedArtifact } from './records.ts'

/** A row for each node. The fictional label is on each, since rows get sorted and copied. */
export function artifactCsv(
  { kind, nodes }: ExportedArtifact,
  facts: EvidenceFacts,
  { fictional = false } = {},
): string {
  const names = [...new Set(kindOf(kind).nodeTypes.flatMap(({ fields }) => fields.map(({ name }) => name)))]
  const rows = nodes.map((node) => [
    node.id,
    node.fields.type,
    node.label,
    ...names.map((name) => node.fields[name]),
    BACKING_LABELS[backingOf(node, facts)],
    node.evidence,
    ...(fictional ? ['Fictional project'] : []),
  ])
  return spreadsheetCsv([
    ['id', 'type', 'label', ...names, 'backing', 'evidence', ...(fictional ? ['notice'] : [])],
    ...rows,
  ])
}
