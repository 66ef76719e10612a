import { groupBy } from '@waggle/core/collections'
import { type Block, MAX_CANVAS_BYTES, table } from '../layout.ts'
import type { CanvasRecords } from '../records.ts'
import { counted, link, sortedBy, text } from '../text.ts'

/** More than fit, since each row holds an id of 64 digits. */
export const MAX_EVIDENCE_ROWS = MAX_CANVAS_BYTES / 64

export const evidenceCount = ({ sources }: CanvasRecords): number =>
  sources.reduce((sum, { pieces }) => sum + pieces, 0)

export function evidenceRegister(records: CanvasRecords): Block[] {
  const { sources, evidence, artifacts, withdrawnEvidence } = records
  const citedIds = new Set(artifacts.flatMap(({ evidenceIds }) => evidenceIds))
  const byUse = groupBy(evidence, ({ id }) => citedIds.has(id))
  const [cited, uncited] = [byUse.get(true) ?? [], byUse.get(false) ?? []]
  const total = evidenceCount(records)
  const summary = `${counted(total, 'piece')} from ${counted(sources.length, 'source')}; ${cited.length.toLocaleString('en')} cited.`
  return [
    total > 0 ? summary : 'No evidence is stored.',
    withdrawnEvidence.length > 0 ? `${counted(withdrawnEvidence.length, 'piece')} withdrawn and erased.` : '',
    table(
      ['Source', 'Pieces', 'Kinds'],
      sources.toSorted((a, b) => b.pieces - a.pieces),
      ({ name, pieces, kinds }) => [
        text(name),
        pieces.toLocaleString('en'),
        text(sortedBy(kinds, String).join(', ')),
      ],
    ),
    table(
      ['Id', 'Source', 'Kind', 'Cited'],
      [...cited, ...uncited],
      ({ id, source, kind }) => [
        link('evidence', id),
        text(source),
        text(kind),
        citedIds.has(id) ? 'yes' : 'no',
      ],
      '',
      total,
    ),
  ]
}
