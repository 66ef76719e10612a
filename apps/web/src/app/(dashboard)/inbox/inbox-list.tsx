'use client'
import { INBOX_STATES } from '@waggle/bridge/operations/terms'
import { MessageCircleQuestion } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { EventsTable, NoEventsYet } from '@/components/operations/events-table.tsx'
import { ListView } from '@/components/operations/list-view.tsx'
import { INBOX_LOOKS } from '@/components/operations/looks.ts'
import { useList, useListQuery } from '@/components/operations/use-list.ts'
import { ButtonLink } from '@/components/ui/button.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'

export function InboxList(): ReactNode {
  const list = useList(INBOX_STATES)
  const { filter, channel, reason } = list
  const query = useListQuery(trpc.inbox.list.queryOptions({ ...filter, channel, reason }))
  const why = filter.search?.length === 64 ? `/why?event=${filter.search}` : '/why'
  return (
    <>
      <PageHeader
        title="Inbox"
        actions={
          <ButtonLink href={why} icon={MessageCircleQuestion}>
            Missing a message?
          </ButtonLink>
        }
      >
        Every verified message that was addressed to an agent, and what became of it.
      </PageHeader>
      <ListView
        noun="events"
        list={list}
        query={query}
        looks={INBOX_LOOKS}
        filters={['channel', 'reason']}
        nothingYet={<NoEventsYet />}
      >
        {(rows) => <EventsTable rows={rows} />}
      </ListView>
    </>
  )
}
