'use client'
import { Hexagon, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { useLiveQuery } from '@/components/shell/live.ts'
import { ButtonLink } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { EmptyState, Loaded } from '@/components/ui/empty-state.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { StateBadge } from '@/components/ui/state-badge.tsx'
import { Table } from '@/components/ui/table.tsx'
import { mappingHref, STATUS_LOOKS } from './mapping.ts'

export function MappingList(): ReactNode {
  const mappings = useLiveQuery(trpc.mappings.list.queryOptions())
  return (
    <>
      <PageHeader
        title="Buzz"
        actions={
          <ButtonLink href="/buzz/connect" variant="primary" icon={Plus}>
            Connect channels
          </ButtonLink>
        }
      >
        A mapping says which agents answer in which channels, and who may ask them.
      </PageHeader>
      <Card>
        <Loaded query={mappings}>
          {(rows) => (
            <Table
              label="Mappings"
              rows={rows}
              rowKey={({ name }) => name}
              rowHref={({ name }) => mappingHref(name)}
              empty={
                <EmptyState icon={Hexagon} title="No mappings yet">
                  Connecting takes a few minutes. Have your relay's address ready, and someone who can add a
                  member to the channel.
                </EmptyState>
              }
              columns={[
                { header: 'Mapping', cell: ({ name }) => <span className="font-medium">{name}</span> },
                { header: 'Community', from: 'sm', cell: ({ community }) => community },
                { header: 'Agents', from: 'sm', grow: true, cell: ({ agents }) => agents.join(', ') },
                { header: 'App', from: 'xl', cell: ({ app }) => app },
                { header: 'Channels', from: 'md', align: 'right', cell: ({ channelCount }) => channelCount },
                { header: 'Version', from: 'md', align: 'right', cell: ({ version }) => version },
                { header: 'State', cell: ({ status }) => <StateBadge look={STATUS_LOOKS[status]} /> },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </>
  )
}
