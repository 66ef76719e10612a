'use client'
import { RUN_STATES } from '@waggle/bridge/operations/terms'
import { Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Outputs, trpc } from '@/client/api.ts'
import { CHANNEL_COLUMN, timeColumn } from '@/components/operations/columns.tsx'
import { ListView } from '@/components/operations/list-view.tsx'
import { RUN_LOOKS } from '@/components/operations/looks.ts'
import { ReasonLabel, Took } from '@/components/operations/prose.tsx'
import { useList, useListQuery } from '@/components/operations/use-list.ts'
import { ShortId } from '@/components/ui/copy.tsx'
import { EmptyState } from '@/components/ui/empty-state.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { Badge, StateBadge } from '@/components/ui/state-badge.tsx'
import { type Column, Table } from '@/components/ui/table.tsx'

type Row = Outputs['runs']['list']['rows'][number]

const COLUMNS: Column<Row>[] = [
  { header: 'State', cell: ({ state }) => <StateBadge look={RUN_LOOKS[state]} /> },
  {
    header: 'Agent',
    grow: true,
    cell: ({ agent, retry, reason }) => (
      <>
        <span className="mr-1.5 font-medium">{agent}</span> {retry > 0 && <Badge>Retry {retry}</Badge>}{' '}
        <ReasonLabel code={reason} />
      </>
    ),
  },
  { header: 'Workflow', from: 'lg', cell: ({ workflow }) => <code>{workflow}</code> },
  CHANNEL_COLUMN,
  { header: 'Run', from: 'xl', cell: ({ id }) => <ShortId id={id} /> },
  {
    header: 'Took',
    from: 'sm',
    align: 'right',
    cell: (run) => <Took from={run.startedAt} to={run.finishedAt} />,
  },
  timeColumn('Queued', ({ createdAt }) => createdAt),
]

export function RunList(): ReactNode {
  const list = useList(RUN_STATES)
  const query = useListQuery(trpc.runs.list.queryOptions({ ...list.filter, channel: list.channel }))
  const nothingYet = (
    <EmptyState icon={Workflow} title="No runs yet">
      Mention an agent in Buzz. If that starts no run, the inbox says why.
    </EmptyState>
  )
  return (
    <>
      <PageHeader title="Runs">
        One for each agent that a mention tags. Each ends in exactly one reply.
      </PageHeader>
      <ListView
        noun="runs"
        list={list}
        query={query}
        looks={RUN_LOOKS}
        filters={['channel']}
        nothingYet={nothingYet}
      >
        {(rows) => (
          <Table
            label="Runs"
            columns={COLUMNS}
            rows={rows}
            rowKey={({ id }) => id}
            rowHref={({ id }) => `/runs/${id}`}
          />
        )}
      </ListView>
    </>
  )
}
