'use client'
import { explainReason } from '@waggle/bridge/operations/terms'
import type { ReactNode } from 'react'
import { api } from '@/client/api.ts'
import { timeColumn } from '../operations/columns.tsx'
import { useCan } from '../shell/viewer.tsx'
import { Button } from '../ui/button.tsx'
import { CopyBlock, ShortId } from '../ui/copy.tsx'
import { type Closable, type OpenDialog, ReasonDialog } from '../ui/dialog.tsx'
import { ChoiceField } from '../ui/fields.tsx'
import { StateBadge } from '../ui/state-badge.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { ACTION_LOOKS, type Action } from './looks.ts'

function storyOf({ state, reason, decidedBy, reconciledBy, reconciledReason }: Action): string {
  if (reconciledBy) return `Reconciled by ${reconciledBy}: ${reconciledReason}`
  if (reason === 'approval_denied') return `Denied by ${decidedBy}`
  return [
    reason && explainReason(reason).label,
    decidedBy && `Approved by ${decidedBy}`,
    state === 'observed' && 'Not sent: its app was in observe mode',
  ]
    .filter(Boolean)
    .join(' · ')
}

const COLUMNS: Column<Action>[] = [
  { header: 'State', cell: ({ state }) => <StateBadge look={ACTION_LOOKS[state]} /> },
  {
    header: 'Action',
    grow: true,
    cell: (row) => (
      <>
        <code className="mr-1.5 font-medium">{`${row.connector}.${row.action}`}</code>{' '}
        <span title={storyOf(row)} className="text-muted">
          {storyOf(row)}
        </span>
      </>
    ),
  },
  { header: 'Idempotency key', from: 'xl', cell: ({ id }) => <ShortId id={id} /> },
  timeColumn('Asked', ({ createdAt }) => createdAt, 'sm'),
]

export function ActionsTable({
  rows,
  open,
  linksToRuns,
}: {
  rows: Action[]
  open: OpenDialog
  linksToRuns?: boolean
}): ReactNode {
  const isInDoubt = ({ state }: Action): boolean => state === 'reconciliation_required'
  const settling: Column<Action> = {
    header: 'Reconcile',
    controls: true,
    cell: (action) =>
      isInDoubt(action) && (
        <Button size="small" onClick={() => open((close) => <Reconcile action={action} onClose={close} />)}>
          Reconcile
        </Button>
      ),
  }
  return (
    <Table
      label="Actions"
      columns={useCan('actions.reconcile') && rows.some(isInDoubt) ? [...COLUMNS, settling] : COLUMNS}
      rows={rows}
      rowKey={({ id }) => id}
      rowHref={linksToRuns ? ({ runId }) => `/runs/${runId}` : undefined}
    />
  )
}

const FINDINGS = [
  { value: 'yes', label: 'It took effect', explanation: 'The other system shows that it happened.' },
  {
    value: 'no',
    label: 'It had no effect',
    explanation: 'If it is still wanted, someone has to ask the agent again.',
  },
]

function Reconcile({
  action: { id, connector, action, logRef },
  onClose,
}: Closable & { action: Action }): ReactNode {
  return (
    <ReasonDialog
      title={`Reconcile ${connector}.${action}`}
      description="Look in the other system first: the call carried this idempotency key. Whatever you find, Waggle never sends it again."
      submitLabel="Record it"
      onClose={onClose}
      onSubmit={(reason, value) =>
        api.governance.reconcile
          .mutate({ id, reason, tookEffect: value('finding') === 'yes' })
          .then(() => 'Reconciled.')
      }
    >
      <CopyBlock label="the idempotency key" text={id} />
      {logRef && (
        <CopyBlock label="the command that shows the error on the host" text={`waggle logs ${logRef}`} />
      )}
      <ChoiceField name="finding" label="What you found" options={FINDINGS} />
    </ReasonDialog>
  )
}
