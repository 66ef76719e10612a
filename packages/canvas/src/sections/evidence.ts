import { groupBy } from '@waggle/core/collections'
import { type Block, table } from '../layout.ts'
import type { CanvasRecords } from '../records.ts'
import { counted, link, sortedBy, text } from '../text.ts'

export function evidenceRegister({ evidence, artifacts, withdrawnEvidence }: CanvasRecords): Block[] {
  const citedIds = new Set(artifacts.flatMap(({ evidenceIds }) => evidenceIds))
  const byUse = groupBy(evidence, ({ id }) => citedIds.has(id))
  const [cited, uncited] = [byUse.get(true) ?? [], byUse.get(false) ?? []]
  const sources = [...groupBy(evidence, ({ source }) => source)]
  const summary = `${counted(evidence.length, 'piece')} from ${counted(sources.length, 'source')}; ${cited.length.toLocaleString('en')} cited.`
  return [
    evidence.length > 0 ? summary : 'No evidence is stored.',
    withdrawnEvidence.length > 0 ? `${counted(withdrawnEvidence.length, 'piece')} withdrawn and erased.` : '',
    table(
      ['Source', 'Pieces', 'Kinds'],
      sources.toSorted(([, a], [, b]) => b.length - a.length),
      ([source, pieces]) => [
        text(source),
        pieces.length.toLocaleString('en'),
        text(sortedBy([...new Set(pieces.map(({ kind }) => kind))], String).join(', ')),
      ],
    ),
    table(['Id', 'Source', 'Kind', 'Cited'], [...cited, ...uncited], ({ id, source, kind }) => [
      link('evidence', id),
      text(source),
      text(kind),
      citedIds.has(id) ? 'yes' : 'no',
    ]),
  ]
}
