'use client'
import { useQueries } from '@tanstack/react-query'
import { channelLabel, explainReason } from '@waggle/bridge/operations/terms'
import type { ReactNode } from 'react'
import { type Outputs, trpc } from '@/client/api.ts'
import { Advice } from '@/components/operations/prose.tsx'
import { useLiveOptions, useLiveQuery } from '@/components/shell/live.ts'
import { ButtonLink } from '@/components/ui/button.tsx'
import { Loaded } from '@/components/ui/empty-state.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { formatDuration } from '@/components/ui/relative-time.tsx'
import { mappingHref } from '../mapping.ts'

type Channel = Outputs['channels']['list'][number]
type Mention = Outputs['inbox']['list']['rows'][number]

/** Each costs a request at every refresh. */
const MAX_WATCHED = 5

export function FirstPing({ name }: { name: string }): ReactNode {
  const mapping = useLiveQuery(trpc.mappings.get.queryOptions({ name }))
  const { data = [] } = useLiveQuery(trpc.channels.list.queryOptions())
  const channels = data
    .filter((channel) => channel.mapping === name && channel.isMapped)
    .slice(0, MAX_WATCHED)
  const live = useLiveOptions()
  const pages = useQueries({
    queries: channels.map(({ id }) => trpc.inbox.list.queryOptions({ channel: id, limit: 1 }, live)),
  })
  const [latest] = pages.flatMap((page) => page.data?.rows ?? []).sort((a, b) => b.id.localeCompare(a.id))
  return (
    <Loaded query={mapping}>
      {({
        document: {
          agents: [agent],
        },
      }) => (
        <>
          <p className="text-muted">
            In Buzz, as one of the members that you picked, mention{' '}
            <strong className="font-medium text-ink">@{agent?.displayName ?? agent?.name}</strong> in{' '}
            {channels.map(channelLabel).join(' or ')}.
          </p>
          {latest ? <Outcome mention={latest} /> : <Listening channels={channels} />}
          <div className="flex flex-wrap gap-2">
            {latest?.answeredAt && (
              <ButtonLink href={`${mappingHref(name)}/edit`} variant="primary">
                Give the agent real work
              </ButtonLink>
            )}
            <ButtonLink href={mappingHref(name)}>Open the mapping</ButtonLink>
          </div>
        </>
      )}
    </Loaded>
  )
}

function Hindrance({ title, code }: { title: string; code: string }): ReactNode {
  return (
    <Notice tone="warn" title={title}>
      <Advice cause={explainReason(code)} />
    </Notice>
  )
}

function Listening({ channels }: { channels: Channel[] }): ReactNode {
  const down = channels.find(({ fault }) => fault)
  if (down?.fault) return <Hindrance title={`${channelLabel(down)} cannot be read`} code={down.fault} />
  const isLive = channels.length > 0 && channels.every(({ state }) => state === 'live')
  return (
    <Notice
      tone="info"
      title={
        isLive
          ? 'Waggle is listening. No mention has come yet.'
          : 'Waiting for a worker to report that it is listening…'
      }
    />
  )
}

function Outcome({ mention: { subject, reason, receivedAt, answeredAt } }: { mention: Mention }): ReactNode {
  if (answeredAt) {
    return (
      <Notice tone="good" title="Connected. The ping was answered.">
        The mention from {subject} got its signed reply{' '}
        {formatDuration(Date.parse(answeredAt) - Date.parse(receivedAt))} after it arrived.
      </Notice>
    )
  }
  if (reason) return <Hindrance title="A mention came, but is not answered" code={reason} />
  return <Notice tone="info" title="A mention came. Answering it…" />
}
