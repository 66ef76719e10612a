import { ExternalLink } from 'lucide-react'
import type { ReactNode } from 'react'
import { CHANNEL_COLUMN, timeColumn } from '../operations/columns.tsx'
import { ButtonLink } from '../ui/button.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { StateBadge } from '../ui/state-badge.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { type Ask, lookOfAsk } from './looks.ts'

function storyOf({ kind, agent, requester, answer, answeredBy, delegateRunId }: Ask): string {
  if (kind === 'handoff') return `from ${agent}${delegateRunId ? '' : ' · runs outside Waggle'}`
  return `by ${agent} for ${requester}${answeredBy ? ` · ${answer} by ${answeredBy}` : ''}`
}

const columnsOf = (kind: Ask['kind']): Column<Ask>[] => [
  { header: 'State', cell: (ask) => <StateBadge look={lookOfAsk(ask)} /> },
  {
    header: kind === 'approval' ? 'Action' : 'Delegate',
    grow: true,
    cell: (ask) => (
      <>
        <code className="mr-1.5 font-medium">{ask.subject}</code>{' '}
        <span className="text-muted">{storyOf(ask)}</span>
      </>
    ),
  },
  CHANNEL_COLUMN,
  timeColumn('Asked', ({ createdAt }) => createdAt, 'lg'),
  {
    header: kind === 'approval' ? 'Expires' : 'Due',
    from: 'sm',
    align: 'right',
    cell: ({ state, expiresAt }) =>
      (state === 'open' || state === 'expired') && <RelativeTime time={expiresAt} />,
  },
  {
    header: 'In Buzz',
    controls: true,
    cell: ({ link }) =>
      link ? (
        <ButtonLink size="small" href={link} icon={ExternalLink}>
          <span className="max-sm:sr-only">Open in Buzz</span>
        </ButtonLink>
      ) : (
        <span className="text-muted">Not sent</span>
      ),
  },
]

export const ASK_TITLES = { approval: 'Approvals', handoff: 'Handoffs' }

export function AsksTable({
  kind,
  rows,
  linksToRuns,
}: {
  kind: Ask['kind']
  rows: Ask[]
  linksToRuns?: boolean
}): ReactNode {
  return (
    <Table
      label={ASK_TITLES[kind]}
      columns={columnsOf(kind)}
      rows={rows}
      rowKey={({ id }) => id}
      rowHref={linksToRuns ? ({ runId }) => `/runs/${runId}` : undefined}
    />
  )
}
