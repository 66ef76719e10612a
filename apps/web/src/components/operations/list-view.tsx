'use client'
import { useQuery } from '@tanstack/react-query'
import { SEARCH_HINT } from '@waggle/bridge/operations/search'
import { channelLabel, explainReason, formatCount } from '@waggle/bridge/operations/terms'
import { SearchX } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { Card } from '../ui/card.tsx'
import { EmptyState, Loaded, NoMatches } from '../ui/empty-state.tsx'
import { type Option, SearchField, SelectField, TextField } from '../ui/fields.tsx'
import { Pager } from '../ui/pager.tsx'
import type { StateLook } from '../ui/state-badge.tsx'
import { Tabs } from '../ui/tabs.tsx'
import { type Selection, Steady } from './steady.tsx'
import type { List, Params } from './use-list.ts'

interface Page<Row, State extends string> {
  rows: Row[]
  older: string | null
  counts: Record<State, number>
  reasons: string[]
}

interface Props<Row, State extends string> {
  /** What the rows are, in the plural. */
  noun: string
  list: List<State>
  query: { data: Page<Row, State> | undefined; error: unknown; isPlaceholderData: boolean }
  looks: Record<State, StateLook>
  filters: ('channel' | 'reason')[]
  /** For a list that has never had a row. */
  nothingYet: ReactNode
  /** Gets at least one row, and starts afresh whenever the filters change. */
  children: (rows: Row[], selection: Selection) => ReactNode
}

const CLEARED = { search: null, channel: null, reason: null, until: null, cursor: null }

export function ListView<Row extends { id: string }, State extends string>(
  props: Props<Row, State>,
): ReactNode {
  const { noun, list, query, looks, filters, nothingYet, children } = props
  const { params, change, filter } = list
  const page = query.data
  const states = Object.keys(looks) as State[]
  const tabs = states.map((value) => {
    const count = page?.counts[value]
    const { label, tone } = looks[value]
    return { value, label, tone: tone === 'good' ? undefined : tone, count: count && formatCount(count) }
  })

  function emptyOf({ counts }: Page<Row, State>): ReactNode {
    if (Object.keys(CLEARED).some((name) => params[name as keyof Params]))
      return <NoMatches onClear={() => change(CLEARED)} />
    if (!filter.state || states.every((state) => counts[state] === 0)) return nothingYet
    const { icon, label } = looks[filter.state]
    return <EmptyState icon={icon} title={`No ${label.toLowerCase()} ${noun}`} />
  }

  return (
    <div className="flex flex-col gap-4">
      <Tabs<string>
        label="State"
        tabs={[{ value: 'all', label: 'All' }, ...tabs]}
        value={filter.state ?? 'all'}
        onChange={(state) => change({ state }, { history: 'push' })}
      />
      <Card>
        <div className="flex flex-wrap items-center gap-2 border-b p-3">
          <SearchField label="Run id, event id or Buzz link" {...bound(list, 'search')} />
          {filters.includes('channel') && <ChannelFilter list={list} />}
          {filters.includes('reason') && <ReasonFilter list={list} codes={page?.reasons ?? []} />}
          <div className="flex min-w-0 items-center gap-2 text-muted xl:ml-auto">
            <span aria-hidden className="whitespace-nowrap">
              Before (UTC)
            </span>
            <TextField
              label="Before (UTC)"
              hideLabel
              type="datetime-local"
              max="9999-12-31T23:59"
              {...bound(list, 'until')}
            />
          </div>
        </div>
        {list.isSearchValid ? (
          <Loaded query={query}>
            {(loaded) => (
              <Fragment key={JSON.stringify([params, query.isPlaceholderData])}>
                {loaded.rows.length > 0 ? <Steady rows={loaded.rows}>{children}</Steady> : emptyOf(loaded)}
                <Pager
                  cursor={params.cursor}
                  next={loaded.older}
                  onChange={(cursor, options) => change({ cursor }, options)}
                />
              </Fragment>
            )}
          </Loaded>
        ) : (
          <EmptyState icon={SearchX} title="That is not an id">
            A search {SEARCH_HINT}. The text of messages is encrypted, and cannot be searched.
          </EmptyState>
        )}
      </Card>
    </div>
  )
}

interface Binding {
  value: string
  onChange(event: { target: { value: string } }): void
}

const bound = ({ params, change }: List<string>, name: keyof Params): Binding => ({
  value: params[name] ?? '',
  onChange: (event) => change({ [name]: event.target.value || null }),
})

function Choice({ label, options, ...binding }: Binding & { label: string; options: Option[] }): ReactNode {
  const any = { value: '', label: `Any ${label.toLowerCase()}` }
  return (
    <SelectField
      label={label}
      hideLabel
      className="grow basis-36 sm:grow-0 sm:basis-40"
      options={[any, ...options]}
      {...binding}
    />
  )
}

function ChannelFilter({ list }: { list: List<string> }): ReactNode {
  const { data: channels = [] } = useQuery(trpc.channels.list.queryOptions())
  const options = channels.map((channel) => ({
    value: channel.id,
    label: `${channelLabel(channel)}${channel.isMapped ? '' : ' (unmapped)'}`,
  }))
  return <Choice label="Channel" options={options} {...bound(list, 'channel')} />
}

function ReasonFilter({ list, codes }: { list: List<string>; codes: string[] }): ReactNode {
  const options = [...new Set([...codes, ...(list.reason ? [list.reason] : [])])].map((value) => ({
    value,
    label: explainReason(value).label,
  }))
  return <Choice label="Reason" options={options} {...bound(list, 'reason')} />
}
