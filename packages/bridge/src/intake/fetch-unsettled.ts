import { type Filter, MAX_PAGE_SIZE, type RelaySession } from '@waggle/buzz'
import { statement } from '@waggle/db'
import { channelFinder, mayConcernUs, sortArrivals } from '../admission/addressing.ts'
import type { Worker } from '../worker.ts'
import { weightOf } from './event-queue.ts'
import { fingerprint } from './fingerprint.ts'
import type { FollowedChannel } from './followed-channel.ts'
import type { Delivery } from './take-arrivals.ts'

/** About 60,000 ordinary mentions. More than that takes several passes. */
const MAX_PASS_WEIGHT = 100_000_000

const selectKnown = statement<[tenantId: string, community: string, eventIds: string[]], { eventId: string }>(
  'SELECT "eventId" FROM "InboxEvent" WHERE "tenantId" = $1 AND community = $2 AND "eventId" = ANY ($3)',
)

/** Keeps only what is addressed to us and not yet stored, and of that no more than the oldest that fit in memory. */
export async function fetchUnsettled(
  { db }: Worker,
  session: RelaySession,
  channels: FollowedChannel[],
  filter: Filter,
  /** Called once, if there is more than a page to read. */
  beforeLongRead?: () => Promise<void>,
): Promise<{ missed: Map<string, Delivery>; isWhole: boolean; isLong: boolean }> {
  const { http, clock } = session
  const windows = new Map(
    channels.map((followed) => [
      followed.state.uuid,
      { followed, since: followed.since(clock.offsetSeconds) },
    ]),
  )
  const since = Math.min(...[...windows.values()].map((window) => window.since))
  const missed = new Map<string, Delivery>()
  let isLong = false
  let weight = 0
  let isWhole = true
  for await (const page of http.pages({ since, ...filter, '#h': [...windows.keys()] })) {
    if (!isLong && page.length === MAX_PAGE_SIZE) {
      isLong = true
      await beforeLongRead?.()
    }
    const channelOf = await channelFinder(db, page)
    const candidates = page.flatMap((event): Delivery[] => {
      const window = windows.get(channelOf(event) ?? '')
      if (!window || event.created_at < window.since || session.hasSent(event)) return []
      const delivery: Delivery = {
        followed: window.followed,
        channel: window.followed.state,
        event,
        source: 'catch_up',
      }
      return mayConcernUs(delivery) && !window.followed.isSettled(event) ? [delivery] : []
    })
    const [first] = candidates
    if (!first) continue
    const { addressed, foreign, observed } = await sortArrivals(db, candidates)
    const unstored = new Set([...addressed, ...foreign, ...observed].map(({ event }) => event.id))
    for (const { eventId } of await selectKnown(db, first.channel.tenantId, first.channel.community, [
      ...unstored,
    ])) {
      unstored.delete(eventId)
    }
    for (const delivery of candidates) {
      const { followed, event } = delivery
      if (unstored.has(event.id)) {
        missed.set(fingerprint(event), delivery)
        weight += weightOf(event)
      } else followed.settle(event)
    }
    // Pages come newest first.
    for (const [key, { event }] of missed) {
      if (weight <= MAX_PASS_WEIGHT) break
      missed.delete(key)
      weight -= weightOf(event)
      isWhole = false
    }
  }
  return { missed, isWhole, isLong }
}
