'use client'
import { DEAD_LETTER_STATES } from '@waggle/bridge/operations/terms'
import { MAX_RETRIES, MAX_SELECTION } from '@waggle/bridge/vocabulary'
import { CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Outputs, trpc } from '@/client/api.ts'
import { CHANNEL_COLUMN, timeColumn } from '@/components/operations/columns.tsx'
import { DeadLetterActions } from '@/components/operations/dead-letter-actions.tsx'
import { ListView } from '@/components/operations/list-view.tsx'
import { DEAD_LETTER_LOOKS } from '@/components/operations/looks.ts'
import { Advice } from '@/components/operations/prose.tsx'
import type { Selection } from '@/components/operations/steady.tsx'
import { useList, useListQuery } from '@/components/operations/use-list.ts'
import { ShortId, shorten } from '@/components/ui/copy.tsx'
import { type OpenDialog, useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState } from '@/components/ui/empty-state.tsx'
import { Checkbox } from '@/components/ui/fields.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { StateBadge } from '@/components/ui/state-badge.tsx'
import { type Column, Table } from '@/components/ui/table.tsx'

type Row = Outputs['deadLetters']['list']['rows'][number]

const COLUMNS: Column<Row>[] = [
  {
    header: 'Error',
    grow: true,
    cell: ({ cause, kind, closedBy, closedReason }) => (
      <>
        <span className="mr-1.5 font-medium">{cause.label}</span>{' '}
        <span className="text-muted">{closedBy ? `${closedBy}: ${closedReason}` : `in a ${kind}`}</span>
      </>
    ),
  },
  { header: 'State', from: 'sm', cell: ({ state }) => <StateBadge look={DEAD_LETTER_LOOKS[state]} /> },
  CHANNEL_COLUMN,
  {
    header: 'Log reference',
    from: 'lg',
    cell: ({ logRef }) => (logRef ? <ShortId id={logRef} /> : <span className="text-muted">none</span>),
  },
  {
    header: 'Retries',
    from: 'xl',
    align: 'right',
    cell: ({ retries }) => (
      <span className="text-muted">
        {retries} of {MAX_RETRIES}
      </span>
    ),
  },
  timeColumn('Failed', ({ createdAt }) => createdAt),
]

export function DeadLetterList(): ReactNode {
  const [dialog, open] = useDialog()
  const list = useList(DEAD_LETTER_STATES, 'open')
  const query = useListQuery(
    trpc.deadLetters.list.queryOptions({ ...list.filter, reason: list.reason, limit: MAX_SELECTION }),
  )
  const nothingYet = (
    <EmptyState icon={CircleCheck} title="Nothing has failed">
      A run that fails, or a reply that cannot be delivered, waits here for you to retry it.
    </EmptyState>
  )
  return (
    <>
      <PageHeader title="Dead letters">
        What Waggle has given up on. Fix the cause, then retry. On the host, <code>waggle logs REF</code>{' '}
        shows the full error.
      </PageHeader>
      <ListView
        noun="dead letters"
        list={list}
        query={query}
        looks={DEAD_LETTER_LOOKS}
        filters={['reason']}
        nothingYet={nothingYet}
      >
        {(rows, selection) => <Selectable rows={rows} open={open} {...selection} />}
      </ListView>
      {dialog}
    </>
  )
}

function Selectable({
  rows,
  open,
  selected,
  select,
}: Selection & { rows: Row[]; open: OpenDialog }): ReactNode {
  const checkbox: Column<Row> = {
    header: 'Select',
    controls: true,
    cell: ({ id, state }) =>
      state === 'open' && (
        <Checkbox
          label={`Select ${shorten(id)}`}
          hideLabel
          checked={selected.includes(id)}
          onChange={({ target }) =>
            select(target.checked ? [...selected, id] : selected.filter((other) => other !== id))
          }
        />
      ),
  }
  const openRows = rows.filter(({ state }) => state === 'open')
  const ids = openRows.map(({ id }) => id).filter((id) => selected.includes(id))
  return (
    <>
      {openRows.length > 0 && (
        <>
          <Causes rows={openRows} />
          <div className="flex items-center gap-2 border-b px-4 py-2 whitespace-nowrap">
            <Checkbox
              label="Select all"
              checked={ids.length === openRows.length}
              onChange={({ target }) => select(target.checked ? openRows.map(({ id }) => id) : [])}
            />
            <span className="min-w-0 flex-1 truncate text-muted">
              {ids.length > 0 && `${ids.length} selected`}
            </span>
            <DeadLetterActions ids={ids} open={open} onDone={() => select([])} />
          </div>
        </>
      )}
      <Table
        label="Dead letters"
        columns={openRows.length > 0 ? [checkbox, ...COLUMNS] : COLUMNS}
        rows={rows}
        rowKey={({ id }) => id}
        rowHref={({ inboxId }) => `/inbox/${inboxId}`}
      />
    </>
  )
}

/** Each error class once, however many rows have it. */
function Causes({ rows }: { rows: Row[] }): ReactNode {
  const causes = new Map(rows.map(({ cause }) => [cause.code, cause]))
  return (
    <ul aria-label="Causes" className="flex flex-col gap-1.5 border-b px-4 py-3 text-muted">
      {[...causes.values()].map((cause) => (
        <li key={cause.code}>
          <span className="font-medium text-ink">{cause.label}</span> (<code>{cause.code}</code>).{' '}
          <Advice cause={cause} />
        </li>
      ))}
    </ul>
  )
}
