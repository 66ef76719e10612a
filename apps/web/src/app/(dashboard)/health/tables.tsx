'use client'
import { channelLabel } from '@waggle/bridge/operations/terms'
import { Hash, KeyRound, Pause, Play, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import { ChannelName, timeColumn } from '@/components/operations/columns.tsx'
import { HEALTH_LOOKS, type Health } from '@/components/operations/looks.ts'
import { ReasonLabel } from '@/components/operations/prose.tsx'
import { Button } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { ShortId } from '@/components/ui/copy.tsx'
import type { useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState } from '@/components/ui/empty-state.tsx'
import { Link } from '@/components/ui/link.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { Badge, StateBadge } from '@/components/ui/state-badge.tsx'
import { type Column, Table } from '@/components/ui/table.tsx'
import { PauseDialog } from './dialogs.tsx'

export type Props = Health & { open: ReturnType<typeof useDialog>[1] }

const STATE_COLUMN: Column<{ state: keyof typeof HEALTH_LOOKS }> = {
  header: 'State',
  cell: ({ state }) => (
    <span className="block sm:min-w-26">
      <StateBadge look={HEALTH_LOOKS[state]} />
    </span>
  ),
}

export function Channels({ channels, open }: Props): ReactNode {
  return (
    <Card title="Channels" description="One reader subscribes to each, and reads it again in regular passes.">
      <Table<Health['channels'][number]>
        label="Channels"
        rows={channels}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={Hash} title="No channel is mapped">
            An administrator can connect one.
          </EmptyState>
        }
        columns={[
          STATE_COLUMN,
          {
            header: 'Channel',
            grow: true,
            cell: (channel) => (
              <span className="flex items-center gap-2">
                <Link href={`/inbox?channel=${channel.id}`} className="min-w-0 font-medium hover:underline">
                  <ChannelName channel={channel} />
                </Link>
                {channel.pausedAt && <Badge tone="warn">Paused</Badge>}
                <span className="max-sm:hidden">
                  <ReasonLabel code={channel.fault} />
                </span>
              </span>
            ),
          },
          { header: 'Mapping', from: 'lg', cell: ({ mapping }) => mapping },
          {
            header: 'Forgeries',
            from: 'md',
            align: 'right',
            cell: ({ rejectedEvents }) => (
              <Badge
                tone={rejectedEvents > 0 ? 'warn' : 'neutral'}
                title="Mentions whose id or signature did not hold. They were dropped."
              >
                {rejectedEvents.toLocaleString('en')}
              </Badge>
            ),
          },
          timeColumn('Last pass', ({ lastPassAt }) => lastPassAt, 'sm'),
          {
            header: 'Actions',
            controls: true,
            align: 'right',
            cell: (channel) => {
              const label = channel.pausedAt ? 'Resume' : 'Pause'
              return (
                <Button
                  size="small"
                  className="align-middle"
                  icon={channel.pausedAt ? Play : Pause}
                  aria-label={`${label} ${channelLabel(channel)}`}
                  onClick={() => open((close) => <PauseDialog channel={channel} onClose={close} />)}
                >
                  <span className="max-sm:hidden">{label}</span>
                </Button>
              )
            },
          },
        ]}
      />
    </Card>
  )
}

export function Signers({ signers }: Health): ReactNode {
  return (
    <Card title="Signers" description="One publisher sends with each agent's key.">
      <Table<Health['signers'][number]>
        label="Signers"
        rows={signers}
        rowKey={({ id }) => id}
        empty={<EmptyState icon={KeyRound} title="No agent is mapped" />}
        columns={[
          STATE_COLUMN,
          {
            header: 'Agent',
            grow: true,
            cell: ({ agents, fault }) => (
              <>
                <span className="mr-1.5 font-medium">{agents.join(', ')}</span> <ReasonLabel code={fault} />
              </>
            ),
          },
          { header: 'Public key', from: 'md', cell: ({ pubkey }) => <ShortId id={pubkey} /> },
          {
            header: 'Since',
            from: 'sm',
            align: 'right',
            cell: ({ since }) =>
              since && (
                <span className="text-muted">
                  <RelativeTime time={since} />
                </span>
              ),
          },
        ]}
      />
    </Card>
  )
}

export function Processes({ processes }: Health): ReactNode {
  return (
    <Card title="Processes" description="They serve every tenant. One that dies stays listed for an hour.">
      <Table<Health['processes'][number] & { place: number }>
        label="Processes"
        rows={processes.map((process, place) => ({ ...process, place }))}
        rowKey={({ place }) => place}
        empty={<EmptyState icon={Server} title="No process has reported" />}
        columns={[
          STATE_COLUMN,
          {
            header: 'Roles',
            grow: true,
            cell: ({ roles }) => <span className="font-medium">{roles.join(', ')}</span>,
          },
          {
            header: 'Queue',
            from: 'md',
            cell: ({ queue }) => queue ?? <span className="text-muted">none</span>,
          },
          timeColumn('Started', ({ startedAt }) => startedAt, 'sm'),
          timeColumn('Last report', ({ reportedAt }) => reportedAt),
        ]}
      />
    </Card>
  )
}
