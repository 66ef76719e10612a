'use client'
import { CONDITIONS } from '@waggle/bridge/alerts/terms'
import { channelLabel } from '@waggle/bridge/operations/terms'
import { BellRing, Pencil, Plus, Send, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { Advice } from '@/components/operations/prose.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { Button } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { type OpenDialog, useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState, Loaded } from '@/components/ui/empty-state.tsx'
import { ActionsMenu, MenuItem } from '@/components/ui/menu.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { Badge } from '@/components/ui/state-badge.tsx'
import { type Column, Table } from '@/components/ui/table.tsx'
import { type Alert, EditAlert, RemoveAlert, TestAlert } from './dialogs.tsx'

export function Alerts(): ReactNode {
  const alerts = useLiveQuery(trpc.alerts.list.queryOptions())
  const [dialog, open] = useDialog()
  const taken = alerts.data?.map(({ name }) => name) ?? []
  return (
    <>
      <PageHeader
        title="Alerts"
        actions={
          <Button
            variant="primary"
            icon={Plus}
            onClick={() => open((close) => <EditAlert taken={taken} onClose={close} />)}
          >
            Add an alert
          </Button>
        }
      >
        Hear of dead letters, stalled work and actions to reconcile. An alert holds counts, never a message's
        text.
      </PageHeader>
      <div className="flex flex-col gap-4">
        {alerts.data?.map(
          ({ name, cause }) =>
            cause && (
              <Notice key={name} tone="bad" title={`The latest message to ${name} was not sent`}>
                <Advice cause={cause} />
              </Notice>
            ),
        )}
        <Card>
          <Loaded query={alerts}>
            {(rows) => (
              <Table
                label="Alerts"
                columns={columns(open)}
                rows={rows}
                rowKey={({ name }) => name}
                empty={
                  <EmptyState icon={BellRing} title="No alerts yet">
                    Add a webhook, which works even while the relay is down, or a Buzz channel.
                  </EmptyState>
                }
              />
            )}
          </Loaded>
        </Card>
      </div>
      {dialog}
    </>
  )
}

const columns = (open: OpenDialog): Column<Alert>[] => [
  { header: 'Name', cell: ({ name }) => <span className="font-medium">{name}</span> },
  {
    header: 'Goes to',
    grow: true,
    cell: ({ host, channel }) => (channel ? channelLabel(channel) : <code>{host}</code>),
  },
  {
    header: 'About',
    from: 'md',
    cell: ({ conditions }) => conditions.map((condition) => CONDITIONS[condition]).join(', '),
  },
  {
    header: 'Last sent',
    from: 'sm',
    cell: ({ isBehind, lastSentAt }) =>
      isBehind ? <Badge tone="warn">Waiting to go</Badge> : <RelativeTime time={lastSentAt} />,
  },
  {
    header: 'Actions',
    controls: true,
    cell: (alert) => (
      <ActionsMenu of={alert.name}>
        <MenuItem
          icon={Send}
          onSelect={() => open((close) => <TestAlert name={alert.name} onClose={close} />)}
        >
          Send a test
        </MenuItem>
        <MenuItem icon={Pencil} onSelect={() => open((close) => <EditAlert alert={alert} onClose={close} />)}>
          Edit
        </MenuItem>
        <MenuItem
          icon={Trash2}
          danger
          onSelect={() => open((close) => <RemoveAlert name={alert.name} onClose={close} />)}
        >
          Remove
        </MenuItem>
      </ActionsMenu>
    ),
  },
]
