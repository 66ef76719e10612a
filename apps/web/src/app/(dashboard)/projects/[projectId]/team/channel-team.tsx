'use client'
import type { ReactNode } from 'react'
import type { Outputs } from '@/client/api.ts'
import { counted } from '@/components/operations/prose.tsx'
import { useCan } from '@/components/shell/viewer.tsx'
import { ButtonLink } from '@/components/ui/button.tsx'
import { Card, Facts } from '@/components/ui/card.tsx'
import { ShortId } from '@/components/ui/copy.tsx'
import { Link } from '@/components/ui/link.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { Badge } from '@/components/ui/state-badge.tsx'
import { Table } from '@/components/ui/table.tsx'
import { HostedAudit } from './hosted-audit.tsx'

type Channel = Outputs['engagements']['team']['channels'][number]
type Member = Channel['members'][number]

const nameOf = ({ displayName, name }: Member): string => displayName ?? name ?? 'No name'

function partOf({ isHosted, name, actions, lacksModel }: Member): ReactNode {
  if (isHosted) return <>Hosted agent {lacksModel && <Badge tone="warn">Needs a model key</Badge>}</>
  if (!name) return 'Not in the mapping, so not answered'
  if (actions.includes('phase.advance')) return 'Decides gates'
  return actions.includes('workflow.invoke') ? 'May ask the agents' : 'Listed in the mapping'
}

export function ChannelTeam({ channel }: { channel: Channel }): ReactNode {
  const { id, name, relay, mapping, hasRoster, members, audit } = channel
  const canManage = useCan('mappings.manage')
  const absent = hasRoster ? (
    <Badge tone="bad">Not a member</Badge>
  ) : (
    <span className="text-muted">Not read yet</span>
  )
  return (
    <>
      <ModelsNeeded members={members} />
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <Card title="Channel" padded>
          <Facts
            facts={[
              ['Name', name ?? 'Not read yet'],
              [
                'Id',
                <code key="id" className="select-all">
                  {id}
                </code>,
              ],
              ['Relay', <code key="relay">{relay}</code>],
              [
                'Mapping',
                canManage ? (
                  <Link key="mapping" className="link" href={`/buzz/mappings/${mapping}`}>
                    {mapping}
                  </Link>
                ) : (
                  mapping
                ),
              ],
            ]}
          />
        </Card>
        {audit && <HostedAudit audit={audit} />}
      </div>
      <Card
        title="Roster"
        description="The mapping's people and agents, beside the relay's signed list of members."
      >
        <Table
          label={`Roster of ${name ?? id}`}
          rows={members}
          rowKey={({ pubkey }) => pubkey}
          columns={[
            {
              header: 'Name',
              grow: true,
              cell: (member) => (
                <>
                  <span className="font-medium">{nameOf(member)}</span>{' '}
                  {member.displayName && <span className="text-muted max-sm:hidden">{member.name}</span>}
                </>
              ),
            },
            { header: 'Part', from: 'md', cell: partOf },
            { header: 'In Buzz', cell: ({ channelRole }) => channelRole ?? absent },
            { header: 'Public key', from: 'sm', cell: ({ pubkey }) => <ShortId id={pubkey} /> },
          ]}
        />
      </Card>
    </>
  )
}

function ModelsNeeded({ members }: { members: Member[] }): ReactNode {
  const canAdd = useCan('vault.manage')
  const lacking = members.filter(({ lacksModel }) => lacksModel)
  if (lacking.length === 0) return null
  const models = [...new Set(lacking.map(({ lacksModel }) => `“${lacksModel}”`))]
  return (
    <Notice
      tone="warn"
      title={`${counted(lacking.length, 'agent needs', 'agents need')} a model key`}
      action={canAdd && <ButtonLink href="/models">Set a model</ButtonLink>}
    >
      {lacking.map(nameOf).join(', ')} cannot answer until an administrator sets the model{' '}
      {models.join(' and ')}, with its key.
    </Notice>
  )
}
