'use client'
import { channelLabel, humanise } from '@waggle/bridge/operations/terms'
import { ExternalLink } from 'lucide-react'
import { useParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { Checks, Verdict } from '@/components/operations/checks.tsx'
import { Detail } from '@/components/operations/detail.tsx'
import { type EventDetail, PROGRESS_LOOKS } from '@/components/operations/looks.ts'
import { MappingVersion } from '@/components/operations/mapping-version.tsx'
import { formatTook, msBetween } from '@/components/operations/prose.tsx'
import { Timeline } from '@/components/operations/timeline.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { ButtonLink } from '@/components/ui/button.tsx'
import { Card, Facts } from '@/components/ui/card.tsx'
import { ShortId } from '@/components/ui/copy.tsx'
import { Link } from '@/components/ui/link.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { StateBadge } from '@/components/ui/state-badge.tsx'

export function EventView(): ReactNode {
  const query = useLiveQuery(trpc.inbox.get.queryOptions({ id: useParams<{ id: string }>().id }))
  return <Detail query={query}>{(event) => <EventPage event={event} />}</Detail>
}

function EventPage({ event }: { event: EventDetail }): ReactNode {
  const { kind, subject, channel, receivedAt, answeredAt, diagnosis } = event
  return (
    <>
      <PageHeader
        title={`${humanise(kind)} from ${subject ?? 'an unknown author'}`}
        badge={<StateBadge look={PROGRESS_LOOKS[event.progress]} />}
        back={{ href: '/inbox', label: 'Inbox' }}
        actions={
          <ButtonLink href={event.link} icon={ExternalLink}>
            Open in Buzz
          </ButtonLink>
        }
      >
        Received <RelativeTime time={receivedAt} />
        {answeredAt && `, and answered in ${formatTook(msBetween(receivedAt, answeredAt))}`}. Its text is
        never shown here.
        {event.answersRunId && (
          <>
            {' '}
            It responds to{' '}
            <Link href={`/runs/${event.answersRunId}`} className="link">
              an earlier run
            </Link>
            .
          </>
        )}
      </PageHeader>
      {(diagnosis.stoppedBy || diagnosis.outcome === 'counted') && <Verdict diagnosis={diagnosis} />}
      <div className="grid items-start gap-6 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <Timeline event={event} />
        <div className="flex min-w-0 flex-col gap-6">
          <Card title="Details" padded>
            <Facts
              facts={[
                ['Event', <ShortId key="event" id={event.eventId} />],
                ["Author's key", <ShortId key="author" id={event.author} />],
                [
                  'Channel',
                  <Link key="channel" href={`/inbox?channel=${channel.id}`} className="link">
                    {channelLabel(channel)}
                  </Link>,
                ],
                [
                  'Mapping',
                  <MappingVersion key="mapping" mapping={event.mapping} version={event.mappingVersion} />,
                ],
              ]}
            />
          </Card>
          <Card title="Checks">
            <Checks label="Checks" checks={diagnosis.checks} />
          </Card>
        </div>
      </div>
    </>
  )
}
