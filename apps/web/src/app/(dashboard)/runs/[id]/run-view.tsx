'use client'
import { channelLabel } from '@waggle/bridge/operations/terms'
import { Inbox } from 'lucide-react'
import { useParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { type Outputs, trpc } from '@/client/api.ts'
import { Verdict } from '@/components/operations/checks.tsx'
import { Detail } from '@/components/operations/detail.tsx'
import { RUN_LOOKS, type Run } from '@/components/operations/looks.ts'
import { MappingVersion } from '@/components/operations/mapping-version.tsx'
import { Timeline } from '@/components/operations/timeline.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { ButtonLink } from '@/components/ui/button.tsx'
import { Card, Facts } from '@/components/ui/card.tsx'
import { ShortId, shorten } from '@/components/ui/copy.tsx'
import { useDialog } from '@/components/ui/dialog.tsx'
import { Loaded } from '@/components/ui/empty-state.tsx'
import { Link } from '@/components/ui/link.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { StateBadge } from '@/components/ui/state-badge.tsx'
import { ReceiptCard } from './receipt-card.tsx'
import { CancelRun, RunWorkCards } from './run-work.tsx'

type RunDetail = Outputs['runs']['get']
type Fact = [string, ReactNode]

export function RunView(): ReactNode {
  const query = useLiveQuery(trpc.runs.get.queryOptions({ id: useParams<{ id: string }>().id }))
  return <Detail query={query}>{(run) => <RunPage run={run} />}</Detail>
}

function RunPage({ run }: { run: RunDetail }): ReactNode {
  const { event } = run
  const look = RUN_LOOKS[run.state]
  const work = useLiveQuery(trpc.governance.runWork.queryOptions({ id: run.id }))
  const [dialog, open] = useDialog()
  const isHeldUp = !run.finishedAt && event.diagnosis.stoppedBy?.subject === run.agent
  return (
    <>
      <PageHeader
        title={`Run of ${run.agent}`}
        badge={<StateBadge look={look} />}
        back={{ href: '/runs', label: 'Runs' }}
        actions={
          <>
            {!run.finishedAt && !work.data?.cancelledBy && <CancelRun id={run.id} open={open} />}
            <ButtonLink href={`/inbox/${event.id}`} icon={Inbox}>
              Open the event
            </ButtonLink>
          </>
        }
      >
        {look.explanation}
      </PageHeader>
      {isHeldUp && <Verdict diagnosis={event.diagnosis} />}
      <Loaded query={work}>{(loaded) => <RunWorkCards run={run} work={loaded} open={open} />}</Loaded>
      <div className="grid items-start gap-6 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <Timeline event={event} runId={run.id} />
        <div className="flex min-w-0 flex-col gap-6">
          <Card title="Details" padded>
            <Facts facts={[...factsOf(run), ...relativesOf(run)]} />
          </Card>
          <ReceiptCard id={run.id} open={open} />
        </div>
      </div>
      {dialog}
    </>
  )
}

function factsOf({
  id,
  workflow,
  mappingVersion,
  attempts,
  createdAt,
  availableAt,
  state,
  event,
}: RunDetail): Fact[] {
  const facts: Fact[] = [
    ['Run', <ShortId key="id" id={id} />],
    ['Workflow', <code key="workflow">{workflow}</code>],
    ['Asked by', event.subject ?? <ShortId key="author" id={event.author} />],
    ['Channel', channelLabel(event.channel)],
    ['Mapping', <MappingVersion key="mapping" mapping={event.mapping} version={mappingVersion} />],
    ['Attempts', attempts],
    ['Queued', <RelativeTime key="queued" time={createdAt} />],
  ]
  return state === 'waiting' && availableAt
    ? [...facts, ['Goes on', <RelativeTime key="next" time={availableAt} />]]
    : facts
}

function relativesOf(run: RunDetail): Fact[] {
  const relations: [string, (other: Run) => boolean][] = [
    ['Retry of', ({ id }) => id === run.retryOfId],
    ['Retried as', ({ retryOfId }) => retryOfId === run.id],
    ['Handed over by', ({ id }) => id === run.parentId],
    ['Handed over to', ({ parentId }) => parentId === run.id],
  ]
  return relations.flatMap(([label, isRelated]): Fact[] => {
    const links = run.event.runs.filter(isRelated).map(({ id, state }) => (
      <p key={id}>
        <Link href={`/runs/${id}`} className="link mr-1 font-mono text-xs">
          {shorten(id)}
        </Link>{' '}
        <StateBadge look={RUN_LOOKS[state]} />
      </p>
    ))
    return links.length > 0 ? [[label, links]] : []
  })
}
