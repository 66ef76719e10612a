'use client'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { SearchX, Tag, UserX } from 'lucide-react'
import { useParams, useRouter } from 'next/navigation'
import { parseAsInteger, useQueryState } from 'nuqs'
import type { ReactNode } from 'react'
import { failureOf, trpc } from '@/client/api.ts'
import { type Evidence, EvidenceText, Tags } from '@/components/design/evidence-entry.tsx'
import { EVIDENCE_LOOKS, STANDING_LOOKS, standingOf } from '@/components/design/looks.ts'
import { OffsetPager } from '@/components/design/offset-pager.tsx'
import { artifactPath, projectPath } from '@/components/design/paths.ts'
import { useProject } from '@/components/design/project.ts'
import { Detail } from '@/components/operations/detail.tsx'
import { counted } from '@/components/operations/prose.tsx'
import { useCan } from '@/components/shell/viewer.tsx'
import { Button, IconButton } from '@/components/ui/button.tsx'
import { Card, Facts } from '@/components/ui/card.tsx'
import { ShortId } from '@/components/ui/copy.tsx'
import { useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState } from '@/components/ui/empty-state.tsx'
import { Gradually } from '@/components/ui/gradually.tsx'
import { Link } from '@/components/ui/link.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { StateBadge } from '@/components/ui/state-badge.tsx'
import { Table } from '@/components/ui/table.tsx'
import { TagEvidence } from '../dialogs.tsx'
import { Withdraw } from '../withdraw.tsx'

const PAGE_SIZE = 25

export function EvidenceDetail(): ReactNode {
  const { projectId, evidenceId } = useParams<{ projectId: string; evidenceId: string }>()
  const [wanted, setPage] = useQueryState('page', parseAsInteger.withDefault(1))
  const page = Math.max(1, wanted)
  const query = useQuery({
    ...trpc.sd.evidence_get.queryOptions({
      projectId,
      evidenceId,
      limit: PAGE_SIZE,
      offset: (page - 1) * PAGE_SIZE,
    }),
    placeholderData: keepPreviousData,
  })
  const [dialog, open] = useDialog()
  const canWrite = useCan('design.write')
  const router = useRouter()
  const register = projectPath(projectId, 'evidence')
  const filtered = (name: string, value: string): ReactNode => (
    <Link href={`${register}?${new URLSearchParams({ [name]: value })}`} className="link">
      {value}
    </Link>
  )
  const failure = query.error && failureOf(query.error)
  if (failure?.code === 'NOT_FOUND') {
    return (
      <EmptyState icon={SearchX} title="This evidence is not here">
        <span className="wrap-anywhere">{failure.summary}</span>
      </EmptyState>
    )
  }

  function withdraw({ source }: Evidence, { speaker, file, locator }: Evidence['origins'][number]): void {
    const origin = speaker ? { speaker, source } : { source, file, locator }
    open((close) => <Withdraw {...origin} onErased={() => router.push(register)} onClose={close} />)
  }

  return (
    <Detail query={query}>
      {(evidence) => (
        <>
          <PageHeader
            as="h2"
            title={`${EVIDENCE_LOOKS[evidence.kind].label} from ${evidence.source}`}
            back={{ href: register, label: 'All evidence' }}
            actions={
              canWrite && (
                <Button
                  icon={Tag}
                  onClick={() => open((close) => <TagEvidence items={[evidence]} onClose={close} />)}
                >
                  Tag
                </Button>
              )
            }
          />
          <div className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
            <Card padded>
              <blockquote className="border-l-2 border-honey pl-4 text-base">
                <EvidenceText text={evidence.body} />
              </blockquote>
              <Facts
                facts={[
                  ['Source', filtered('source', evidence.source)],
                  [
                    'Tags',
                    <span key="tags" className="flex flex-wrap gap-1">
                      {evidence.tags.length > 0 ? <Tags tags={evidence.tags} /> : 'None'}
                    </span>,
                  ],
                  [
                    'Added',
                    <span key="added">
                      <RelativeTime time={evidence.createdAt} /> by {evidence.createdBy}
                    </span>,
                  ],
                  ['Id', <ShortId key="id" id={evidence.id} />],
                ]}
              />
            </Card>
            <Card title="Cited by">
              {evidence.citedBy.length === 0 && <p className="p-4 text-muted">No artifact cites this yet.</p>}
              <Gradually items={evidence.citedBy} first={10} className="border-t px-4 py-3">
                {(citers) => (
                  <ul aria-label="Cited by" className="divide-y">
                    {citers.map((citer) => (
                      <Citer key={citer.artifactId} citer={citer} />
                    ))}
                  </ul>
                )}
              </Gradually>
            </Card>
          </div>
          <Card
            title={counted(evidence.originCount, 'origin')}
            description="Every place where these words were found."
          >
            <Table
              label="Origins"
              rows={evidence.origins}
              rowKey={(origin) => JSON.stringify(origin)}
              columns={[
                {
                  header: 'Participant',
                  cell: ({ speaker }) =>
                    speaker ? filtered('speaker', speaker) : <span className="text-muted">Not named</span>,
                },
                { header: 'File', cell: ({ file }) => file || <span className="text-muted">No file</span> },
                { header: 'Place', cell: ({ locator }) => locator },
                {
                  header: 'Question or heading',
                  grow: true,
                  cell: ({ section }) => <span title={section}>{section}</span>,
                },
                {
                  header: 'Actions',
                  controls: true,
                  cell: (origin) =>
                    canWrite && (
                      <IconButton
                        icon={UserX}
                        label={`Withdraw ${origin.speaker || origin.locator || evidence.source}`}
                        onClick={() => withdraw(evidence, origin)}
                      />
                    ),
                },
              ]}
            />
            <OffsetPager page={page} size={PAGE_SIZE} total={evidence.originCount} onChange={setPage} />
          </Card>
          {dialog}
        </>
      )}
    </Detail>
  )
}

function Citer({ citer: { artifactId, title, nodeIds } }: { citer: Evidence['citedBy'][number] }): ReactNode {
  const projectId = useProject().id
  const { data: artifact } = useQuery(trpc.sd.artifact_get.queryOptions({ projectId, artifactId }))
  return (
    <li className="flex flex-col gap-1 px-4 py-3 wrap-anywhere">
      <p className="flex items-start justify-between gap-3 font-medium">
        {title} {artifact && <StateBadge look={STANDING_LOOKS[standingOf(artifact)]} />}
      </p>
      {nodeIds.map((id) => (
        <Link key={id} href={artifactPath(projectId, artifactId, id)} className="link py-0.5 font-normal">
          {artifact?.nodes.find((node) => node.id === id)?.label ?? id}
        </Link>
      ))}
    </li>
  )
}
