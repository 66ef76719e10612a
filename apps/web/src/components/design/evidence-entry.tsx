'use client'
import { useQuery } from '@tanstack/react-query'
import { chunk } from '@waggle/core/collections'
import clsx from 'clsx'
import { CornerDownRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Outputs, trpc } from '@/client/api.ts'
import { counted } from '../operations/prose.tsx'
import { Loaded } from '../ui/empty-state.tsx'
import { Link } from '../ui/link.tsx'
import { Badge } from '../ui/state-badge.tsx'
import { EVIDENCE_LOOKS } from './looks.ts'
import { artifactPath, evidencePath } from './paths.ts'
import { useProject } from './project.ts'

export type Evidence = Outputs['sd']['evidence_get']

const IDS_A_QUERY = 100
const CITERS_IN_A_ROW = 4

function Highlighted({ text, search }: { text: string; search: string }): ReactNode {
  const words = search.match(/(?<![-\p{L}\p{N}])[\p{L}\p{N}]{3,}/gu)
  if (!words) return text
  const found = new RegExp(`(?<![\\p{L}\\p{N}])((?:${words.join('|')})\\p{sc=Latin}*)`, 'giu')
  return text.split(found).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <mark key={index} className="rounded-xs bg-honey/30 text-ink">
        {piece}
      </mark>
    ),
  )
}

export function EvidenceText({
  text,
  search = '',
  clamp,
}: {
  text: string
  search?: string
  clamp?: boolean
}): ReactNode {
  return (
    <span dir="auto" className={clsx('whitespace-pre-line wrap-anywhere', clamp ? 'line-clamp-4' : 'block')}>
      <Highlighted text={text} search={search} />
    </span>
  )
}

/** Who said it and where, or in how many places. */
export function Provenance({ evidence }: { evidence: Evidence }): ReactNode {
  const { icon: Icon, label } = EVIDENCE_LOOKS[evidence.kind]
  const [origin] = evidence.origins
  const place =
    evidence.originCount > 1 ? [counted(evidence.originCount, 'origin')] : [origin?.speaker, origin?.locator]
  return (
    <span className="text-xs text-muted wrap-anywhere">
      <Icon role="img" aria-label={label} className="mr-1.5 inline size-3! align-[-0.1em]" />
      {[evidence.source, ...place].filter(Boolean).join(' · ')}
    </span>
  )
}

export function RegisterEntry({ evidence, search }: { evidence: Evidence; search: string }): ReactNode {
  const projectId = useProject().id
  return (
    <div className="grid min-w-0 flex-1 gap-x-6 gap-y-1.5 md:grid-cols-[minmax(0,1fr)_14rem]">
      <div className="flex flex-col gap-1">
        <Link
          href={evidencePath(projectId, evidence.id)}
          className="decoration-line-strong underline-offset-2 hover:underline"
        >
          <EvidenceText text={evidence.body} search={search} clamp />
        </Link>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Provenance evidence={evidence} />
          <Tags tags={evidence.tags} />
        </div>
      </div>
      {evidence.citedBy.length === 0 ? (
        <p className="text-xs leading-5 text-muted max-md:hidden">Not cited</p>
      ) : (
        <ul aria-label="Cited by" className="min-w-0 text-xs leading-6">
          {evidence.citedBy.slice(0, CITERS_IN_A_ROW).map(({ artifactId, title, nodeIds }) => (
            <li key={artifactId} className="flex items-center gap-1.5">
              <CornerDownRight className="size-3.5! text-muted" />
              <Link href={artifactPath(projectId, artifactId, nodeIds[0])} className="link truncate">
                {title}
              </Link>
            </li>
          ))}
          {evidence.citedBy.length > CITERS_IN_A_ROW && (
            <li>
              <Link href={evidencePath(projectId, evidence.id)} className="link font-normal">
                And {(evidence.citedBy.length - CITERS_IN_A_ROW).toLocaleString('en')} more
              </Link>
            </li>
          )}
        </ul>
      )}
    </div>
  )
}

export function Tags({ tags }: { tags: string[] }): ReactNode {
  return tags.map((tag) => (
    <Badge key={tag}>
      <span className="max-w-52 truncate">{tag}</span>
    </Badge>
  ))
}

export function Withdrawn(): ReactNode {
  return <span className="font-medium text-bad">This evidence was withdrawn, and its text erased.</span>
}

/** Evidence that something cites, each piece with its origin and a link to the rest. */
export function CitedList({ ids }: { ids: string[] }): ReactNode {
  return chunk(ids, IDS_A_QUERY).map((some) => <CitedChunk key={some[0]} ids={some} />)
}

function CitedChunk({ ids }: { ids: string[] }): ReactNode {
  const projectId = useProject().id
  const query = useQuery(trpc.sd.evidence_query.queryOptions({ projectId, ids, limit: IDS_A_QUERY }))
  return (
    <Loaded query={query}>
      {({ items }) => (
        <ul aria-label="Cited evidence" className="flex flex-col gap-2">
          {ids.map((id) => {
            const evidence = items.find((item) => item.id === id)
            return (
              <li key={id} className={clsx('border-l-2 pl-3', evidence ? 'border-honey' : 'border-bad')}>
                {evidence ? (
                  <Link href={evidencePath(projectId, id)} className="block rounded hover:bg-sunken/60">
                    <EvidenceText text={evidence.body} clamp />
                    <Provenance evidence={evidence} />
                  </Link>
                ) : (
                  <Withdrawn />
                )}
              </li>
            )
          })}
        </ul>
      )}
    </Loaded>
  )
}
