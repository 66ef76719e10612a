'use client'
import { useQuery } from '@tanstack/react-query'
import { kindOf } from '@waggle/design/practice'
import { RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { FactCheckConditions } from '@/components/design/findings.tsx'
import { type ArtifactRow, STANDING_LOOKS, type Standing, standingOf } from '@/components/design/looks.ts'
import { artifactPath } from '@/components/design/paths.ts'
import { useProject } from '@/components/design/project.ts'
import { Repair, Verdict } from '@/components/design/review-chain.tsx'
import { counted } from '@/components/operations/prose.tsx'
import { useCan, useViewer } from '@/components/shell/viewer.tsx'
import { Button, ButtonLink } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { Loaded } from '@/components/ui/empty-state.tsx'
import { Gradually } from '@/components/ui/gradually.tsx'
import { Link } from '@/components/ui/link.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { StateBadge } from '@/components/ui/state-badge.tsx'
import { Table } from '@/components/ui/table.tsx'

const LANES: [title: string, standings: Standing[]][] = [
  ['Drafts', ['not_ready']],
  ['Awaiting review', ['awaiting']],
  ['To repair', ['vetoed', 'flagged']],
  ['Final', ['passed']],
]

export function ReviewBoard(): ReactNode {
  const projectId = useProject().id
  const artifacts = useQuery(trpc.sd.artifact_list.queryOptions({ projectId }))
  const reviews = useQuery(trpc.sd.review_list.queryOptions({ projectId }))
  const factCheck = useQuery(trpc.sd.factcheck.queryOptions({ projectId }))
  const checked = factCheck.data?.checked
  return (
    <>
      <Loaded query={artifacts}>
        {(rows) => (
          <div className="grid gap-3 sm:grid-cols-2 xl:grid-cols-4">
            {LANES.map(([title, standings]) => {
              const own = rows.filter((row) => standings.includes(standingOf(row)))
              return (
                <section key={title} aria-label={title} className="min-w-0 rounded-lg bg-sunken/70 p-2">
                  <h2 className="px-1.5 py-1 font-semibold">
                    {title}{' '}
                    <span className="ml-1 font-normal text-muted">{own.length.toLocaleString('en')}</span>
                  </h2>
                  <div className="relative mt-1 max-h-120 overflow-y-auto">
                    <Gradually items={own} first={25} className="mt-2">
                      {(shown) => (
                        <ul className="flex flex-col gap-2 empty:hidden">
                          {shown.map((row) => (
                            <BoardCard key={row.id} artifact={row} />
                          ))}
                        </ul>
                      )}
                    </Gradually>
                  </div>
                </section>
              )
            })}
          </div>
        )}
      </Loaded>
      <Card
        title="Fact-check"
        description={
          checked &&
          `Replayed with no model over ${counted(checked.evidence, 'piece')} of evidence and ${counted(checked.artifacts, 'artifact')}.`
        }
        actions={
          <Button icon={RefreshCw} isBusy={factCheck.isFetching} onClick={() => factCheck.refetch()}>
            Run again
          </Button>
        }
      >
        <Loaded query={factCheck}>
          {({ failureCounts, failures, notes }) => (
            <ul aria-label="Fact-check" className="divide-y">
              <FactCheckConditions counts={failureCounts} findings={failures} />
              {notes.map((note) => (
                <li key={note} className="p-3">
                  <Notice tone="warn" title={note} />
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      </Card>
      <Card title="Review and veto log">
        <Loaded query={reviews}>
          {(rows) => (
            <Gradually items={rows.toReversed()} first={50} className="border-t px-4 py-3">
              {(shown) => (
                <Table
                  label="Review and veto log"
                  rows={shown}
                  rowKey={({ id }) => id}
                  rowHref={({ artifactId }) => `${artifactPath(projectId, artifactId)}?view=reviews`}
                  empty={<p className="p-4 text-muted">Nothing has been reviewed yet.</p>}
                  columns={[
                    {
                      header: 'Artifact',
                      grow: true,
                      cell: ({ artifactId }) => (
                        <span className="font-medium">
                          {artifacts.data?.find(({ id }) => id === artifactId)?.title ?? artifactId}
                        </span>
                      ),
                    },
                    { header: 'Revision', align: 'right', from: 'sm', cell: ({ revision }) => revision },
                    { header: 'Verdict', cell: ({ verdict }) => <Verdict verdict={verdict} /> },
                    { header: 'Repair', from: 'md', cell: (review) => <Repair review={review} /> },
                    { header: 'Reviewer', from: 'xl', cell: ({ reviewer }) => reviewer },
                    {
                      header: 'When',
                      from: 'lg',
                      align: 'right',
                      cell: ({ createdAt }) => <RelativeTime time={createdAt} />,
                    },
                  ]}
                />
              )}
            </Gradually>
          )}
        </Loaded>
      </Card>
    </>
  )
}

function BoardCard({ artifact }: { artifact: ArtifactRow }): ReactNode {
  const projectId = useProject().id
  const { id, title, kind, revision, author, failureCount } = artifact
  const standing = standingOf(artifact)
  const isOwn = useViewer().person?.email === author
  const canReview = useCan('design.write') && standing === 'awaiting'
  return (
    <li className="relative flex flex-col items-start gap-1.5 rounded-md border bg-surface p-3 shadow-card wrap-anywhere hover:border-line-strong">
      <Link
        href={artifactPath(projectId, id)}
        className="line-clamp-3 font-medium after:absolute after:inset-0"
      >
        {title}
      </Link>
      <p className="text-xs text-muted">
        {kindOf(kind).name} · revision {revision} by {isOwn ? 'you' : author}
      </p>
      {standing === 'not_ready' && (
        <p className="text-xs font-medium text-warn">{counted(failureCount, 'thing')} to fix</p>
      )}
      {(standing === 'vetoed' || standing === 'flagged') && <StateBadge look={STANDING_LOOKS[standing]} />}
      {canReview && !isOwn && (
        <ButtonLink
          size="small"
          variant="primary"
          className="relative"
          href={artifactPath(projectId, `${id}/review`)}
        >
          Pass or veto
        </ButtonLink>
      )}
    </li>
  )
}
