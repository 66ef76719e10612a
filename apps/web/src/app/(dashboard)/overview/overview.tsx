'use client'
import { formatCount } from '@waggle/bridge/operations/terms'
import clsx from 'clsx'
import type { ReactNode } from 'react'
import { type Outputs, trpc } from '@/client/api.ts'
import { EventsTable } from '@/components/operations/events-table.tsx'
import { Steady } from '@/components/operations/steady.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { Card } from '@/components/ui/card.tsx'
import { Loaded } from '@/components/ui/empty-state.tsx'
import { Link } from '@/components/ui/link.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { Activity } from './activity.tsx'
import { Attention } from './attention.tsx'

type Summary = Outputs['operations']['overview']

export function Overview(): ReactNode {
  const overview = useLiveQuery(trpc.operations.overview.queryOptions())
  const recent = useLiveQuery(trpc.inbox.list.queryOptions({ limit: 8 }))
  return (
    <>
      <PageHeader title="Overview" />
      <Loaded query={overview}>
        {(summary) => (
          <>
            <Steady rows={summary.attention}>
              {(concerns) => <Attention concerns={concerns} isConnected={summary.counts.channels > 0} />}
            </Steady>
            <Queues {...summary} />
            <Card
              title="Recent events"
              actions={
                <Link href="/inbox" className="link">
                  Open the inbox
                </Link>
              }
            >
              <Loaded query={recent}>
                {({ rows }) => <Steady rows={rows}>{(steady) => <EventsTable rows={steady} />}</Steady>}
              </Loaded>
            </Card>
          </>
        )}
      </Loaded>
      <Activity />
    </>
  )
}

function Tile({
  label,
  href,
  className,
  children,
}: {
  label: string
  href: string
  className?: string
  children: ReactNode
}): ReactNode {
  return (
    <Link
      href={href}
      className={clsx(
        'flex flex-col gap-0.5 bg-surface py-3 pl-4 -outline-offset-2 hover:bg-sunken',
        className,
      )}
    >
      <span className="text-xs font-medium text-muted">{label}</span> {children}
    </Link>
  )
}

const COUNTS = [
  ['queued', 'Queued', '/runs?state=queued'],
  ['running', 'Running', '/runs?state=running'],
  ['waiting', 'Waiting', '/runs?state=waiting'],
  ['pending', 'Unsent', '/outbox?state=pending'],
  ['deadLetters', 'Dead letters', '/dead-letters'],
] as const

function Queues({ counts, oldestWaiting, lastReceivedAt, lastPublishedAt }: Summary): ReactNode {
  return (
    <Card>
      <nav aria-label="Queues" className="flex flex-col gap-px bg-line">
        <div className="grid grid-cols-3 gap-px sm:grid-cols-5">
          {COUNTS.map(([name, label, href]) => (
            <Tile key={name} label={label} href={href} className="max-sm:last:col-span-2">
              <span
                className={clsx(
                  'text-2xl font-semibold tracking-tight tabular-nums',
                  name === 'deadLetters' && counts[name] > 0 && 'text-bad',
                )}
              >
                {formatCount(counts[name])}
              </span>
            </Tile>
          ))}
        </div>
        <div className="grid grid-cols-3 gap-px sm:grid-cols-5">
          <Tile
            label="Oldest waiting"
            href={oldestWaiting ? `/inbox/${oldestWaiting.inboxId}` : '/runs?state=queued'}
          >
            <RelativeTime time={oldestWaiting?.since ?? null} otherwise="none" />
          </Tile>
          <Tile label="Last receipt" href="/inbox">
            <RelativeTime time={lastReceivedAt} />
          </Tile>
          <Tile label="Last publication" href="/outbox?state=published">
            <RelativeTime time={lastPublishedAt} />
          </Tile>
          <Tile label="Channels" href="/health" className="max-sm:hidden">
            {counts.channels.toLocaleString('en')} mapped
          </Tile>
          <Tile label="Agents" href="/health" className="max-sm:hidden">
            {counts.signers.toLocaleString('en')} mapped
          </Tile>
        </div>
      </nav>
    </Card>
  )
}
