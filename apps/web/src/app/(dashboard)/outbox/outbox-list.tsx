'use client'
import { OUTBOX_STATES, purposeLabel } from '@waggle/bridge/operations/terms'
import { Send } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Outputs, trpc } from '@/client/api.ts'
import { CHANNEL_COLUMN, timeColumn } from '@/components/operations/columns.tsx'
import { ListView } from '@/components/operations/list-view.tsx'
import { OUTBOX_LOOKS } from '@/components/operations/looks.ts'
import { ReasonLabel, Took } from '@/components/operations/prose.tsx'
import { useList, useListQuery } from '@/components/operations/use-list.ts'
import { ShortId } from '@/components/ui/copy.tsx'
import { EmptyState } from '@/components/ui/empty-state.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { Badge, StateBadge } from '@/components/ui/state-badge.tsx'
import { type Column, Table } from '@/components/ui/table.tsx'

type Row = Outputs['outbox']['list']['rows'][number]

const COLUMNS: Column<Row>[] = [
  { header: 'State', cell: ({ state }) => <StateBadge look={OUTBOX_LOOKS[state]} /> },
  {
    header: 'Message',
    grow: true,
    cell: ({ purpose, agent, part, parts, reason }) => (
      <>
        <span className="mr-1.5">
          <span className="font-medium">{purposeLabel(purpose)}</span> from {agent}
        </span>{' '}
        {parts > 1 && (
          <Badge>
            Part {part} of {parts}
          </Badge>
        )}{' '}
        <ReasonLabel code={reason} />
      </>
    ),
  },
  CHANNEL_COLUMN,
  { header: 'Event', from: 'xl', cell: ({ eventId }) => eventId && <ShortId id={eventId} /> },
  {
    header: 'Took',
    from: 'sm',
    align: 'right',
    cell: (part) => <Took from={part.createdAt} to={part.finishedAt} />,
  },
  timeColumn('Written', ({ createdAt }) => createdAt, 'sm'),
]

export function OutboxList(): ReactNode {
  const list = useList(OUTBOX_STATES)
  const query = useListQuery(trpc.outbox.list.queryOptions({ ...list.filter, channel: list.channel }))
  const nothingYet = (
    <EmptyState icon={Send} title="Nothing sent yet">
      Mention an agent in Buzz, and its reply passes through here.
    </EmptyState>
  )
  return (
    <>
      <PageHeader title="Outbox">
        Every message that Waggle sends. It is stored first, then signed and published once.
      </PageHeader>
      <ListView
        noun="messages"
        list={list}
        query={query}
        looks={OUTBOX_LOOKS}
        filters={['channel']}
        nothingYet={nothingYet}
      >
        {(rows) => (
          <Table
            label="Messages"
            columns={COLUMNS}
            rows={rows}
            rowKey={({ id }) => id}
            rowHref={({ inboxId }) => `/inbox/${inboxId}`}
          />
        )}
      </ListView>
    </>
  )
}
