'use client'
import { type ReactNode, useState } from 'react'
import { matches } from '@/client/search.ts'
import { ShortId, shorten } from '@/components/ui/copy.tsx'
import { Checkbox, SearchField, TextField } from '@/components/ui/fields.tsx'
import { Badge } from '@/components/ui/state-badge.tsx'
import { type Column, Table } from '@/components/ui/table.tsx'
import { ACTION_LOOKS, type Channel, limitsOf } from '../mapping.ts'
import type { ChannelProps } from './channels-editor.tsx'
import { addMember, type Candidate, changeChannel, removeMember, withItem } from './draft.ts'

const MAX_ROWS = 25

type Member = Channel['members'][number]

interface Row extends Candidate {
  name: string
  hasLeft: boolean
  member: Member | undefined
}

/** Everyone on the relay's roster, and anyone mapped who no longer is. */
function rowsOf({ draft, channel, seen }: ChannelProps): Row[] {
  const actors = new Map(draft.actors.map((actor) => [actor.pubkey, actor]))
  const members = new Map(channel.members.map((member) => [member.subject, member]))
  const roster = new Map(seen?.members.map((entry) => [entry.pubkey, entry]))
  const mappedKeys = draft.actors.filter(({ subject }) => members.has(subject)).map(({ pubkey }) => pubkey)
  return [...new Set([...roster.keys(), ...mappedKeys])]
    .filter((pubkey) => !draft.agents.some((agent) => agent.pubkey === pubkey))
    .map((pubkey) => {
      const [actor, entry] = [actors.get(pubkey), roster.get(pubkey)]
      return {
        pubkey,
        displayName: entry?.displayName ?? null,
        name: entry?.displayName ?? actor?.subject ?? shorten(pubkey),
        kind: actor?.kind ?? (entry?.role === 'bot' ? 'agent' : 'person'),
        hasLeft: Boolean(seen && !entry),
        member: actor && members.get(actor.subject),
      }
    })
}

export function MembersEditor({ label, ...props }: ChannelProps & { label: string }): ReactNode {
  const [search, setSearch] = useState('')
  const everyone = rowsOf(props)
  const rows = everyone.filter((row) => matches(search, row.name, row.pubkey, row.member?.subject ?? null))
  return (
    <>
      {everyone.length > MAX_ROWS && (
        <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2 text-muted">
          <SearchField
            label={`Search the members of ${label}`}
            value={search}
            onChange={({ target }) => setSearch(target.value)}
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          />
          Showing {Math.min(rows.length, MAX_ROWS)} of {everyone.length}; {props.channel.members.length}{' '}
          mapped
        </div>
      )}
      <Table
        label={`Members of ${label}`}
        columns={columnsFor(props)}
        rows={rows.slice(0, MAX_ROWS)}
        rowKey={({ pubkey }) => pubkey}
        empty={<p className="px-4 py-3 text-muted">Nobody to show.</p>}
      />
      <p className="flex flex-wrap gap-x-4 border-t px-4 py-2 text-xs text-muted">
        {ACTION_LOOKS.map(({ label, explanation }) => (
          <span key={label}>
            <span className="font-medium text-ink">{label}:</span> {explanation}.
          </span>
        ))}
      </p>
    </>
  )
}

function columnsFor({ edit, channel, index }: ChannelProps): Column<Row>[] {
  const change = (member: Member, changes: Partial<Member>): void =>
    edit((draft) =>
      changeChannel(draft, channel.id, ({ members }) => {
        members[channel.members.indexOf(member)] = { ...member, ...changes }
      }),
    )
  const toggle = (row: Row): void =>
    edit((draft) =>
      row.member ? removeMember(draft, channel.id, row.member.subject) : addMember(draft, channel.id, row),
    )

  return [
    {
      header: 'Member',
      cell: (row) => (
        <span className="flex items-center gap-2">
          <Checkbox label={row.name} checked={row.member !== undefined} onChange={() => toggle(row)} />
          {row.kind === 'agent' && <Badge>Agent</Badge>}
          {row.hasLeft && (
            <Badge tone="warn" title="They are not on the relay's roster, so they are denied.">
              Not in the channel
            </Badge>
          )}
        </span>
      ),
    },
    // People choose their own names, so the key is what tells them apart.
    { header: 'Public key', grow: true, from: 'sm', cell: ({ pubkey }) => <ShortId id={pubkey} /> },
    ...ACTION_LOOKS.map(
      ({ action, label, explanation }): Column<Row> => ({
        header: label,
        cell: ({ member, name, kind }) =>
          member &&
          (kind === 'person' || action === 'workflow.invoke') && (
            <>
              <Checkbox
                label={`${name}: ${label}`}
                hideLabel
                title={explanation}
                checked={member.actions.includes(action)}
                onChange={({ target }) =>
                  change(member, { actions: withItem(member.actions, action, target.checked) })
                }
              />
              {limitsOf(member.actions, action).map((limit) => (
                <Badge key={limit}>{limit}</Badge>
              ))}
            </>
          ),
      }),
    ),
    {
      header: 'Role',
      cell: ({ member, name }) => (
        <div className="w-44 py-1 whitespace-normal">
          {member && (
            <TextField
              label={`${name}: Role`}
              hideLabel
              name={`channels[${index}].members[${channel.members.indexOf(member)}].role`}
              value={member.role}
              onChange={({ target }) => change(member, { role: target.value })}
            />
          )}
        </div>
      ),
    },
  ]
}
