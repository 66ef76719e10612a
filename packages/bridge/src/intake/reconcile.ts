import { Kind, oldestFirst, type RelaySession } from '@waggle/buzz'
import { chunk } from '@waggle/core/collections'
import { statement } from '@waggle/db'
import { channelFinder, mayConcernUs, sortArrivals } from '../admission/addressing.ts'
import { BATCH_SIZE, type Worker } from '../worker.ts'
import { weightOf } from './event-queue.ts'
import { fingerprint } from './fingerprint.ts'
import type { FollowedChannel } from './followed-channel.ts'
import { refreshNames, refreshRosters } from './refresh-rosters.ts'
import type { Delivery } from './take-arrivals.ts'

export const READ_KINDS = [Kind.message, Kind.edit, Kind.reaction]

/** About 60,000 ordinary mentions. More than that takes several passes. */
const MAX_PASS_WEIGHT = 100_000_000

const storeCursor = statement<
  [ids: string[], versions: number[], owner: string, cursor: number],
  { id: string }
>(`
  UPDATE "Channel" c SET cursor = $4, "newKeys" = '{}', "lastPassAt" = now()
  FROM unnest($1::uuid[], $2::int[]) read(id, version), "Mapping" m
  WHERE c.id = read.id AND c."leaseOwner" = $3 AND m.id = c."mappingId" AND m.version = read.version
  RETURNING c.id`)

const selectKnown = statement<[tenantId: string, community: string, eventIds: string[]], { eventId: string }>(
  'SELECT "eventId" FROM "InboxEvent" WHERE "tenantId" = $1 AND community = $2 AND "eventId" = ANY ($3)',
)

/**
 * One complete pass over some channels: everything since their cursors, oldest first. Live frames can be dropped
 * and EOSE proves nothing, so this, not the subscription, is what guarantees that no mention is missed.
 */
export async function reconcile(
  worker: Worker,
  session: RelaySession,
  wanted: FollowedChannel[],
  intake: { take(batch: Delivery[]): Promise<void>; drainLive(): Promise<void> },
): Promise<void> {
  const gapsBefore = new Map(wanted.map((channel) => [channel, channel.gaps]))
  const channels = await readableOf(session, wanted)
  if (channels.length === 0) return
  const startedAt = session.clock.now()

  const { missed, isWhole } = await fetchUnsettled(worker, session, channels)
  if (!isWhole) for (const channel of channels) channel.noteGap()
  // Again: a key that lost its access midway got no rows and no error, and an author may have only just joined.
  const readable = await readableOf(session, channels)
  await intake.drainLive()
  for (const followed of readable) {
    for (const event of followed.isHeldBack && isWhole ? followed.live.take() : []) {
      // Only the order of arrival tells apart messages of the same second.
      missed.delete(fingerprint(event))
      missed.set(fingerprint(event), { followed, channel: followed.state, event, source: 'live' })
    }
  }
  const inOrder = [...missed.values()]
    .filter(({ followed }) => !followed.passFault)
    .sort((a, b) => oldestFirst(a.event, b.event))
  for (const batch of chunk(inOrder, BATCH_SIZE)) await intake.take(batch)

  const covered = readable.filter((channel) => channel.gaps === gapsBefore.get(channel))
  const ids = covered.map(({ state }) => state.id)
  const advanced = await storeCursor(
    worker.db,
    ids,
    covered.map(({ state }) => state.version),
    worker.processId,
    startedAt,
  )
  for (const channel of covered) {
    if (advanced.some(({ id }) => id === channel.state.id))
      channel.advance(startedAt, gapsBefore.get(channel))
  }
  await refreshNames(worker, session, covered)
}

async function readableOf(session: RelaySession, channels: FollowedChannel[]): Promise<FollowedChannel[]> {
  const readable = await refreshRosters(session, channels)
  for (const channel of channels) channel.passFault = await channel.updateHold(readable.has(channel))
  return channels.filter(({ passFault }) => passFault === null)
}

/** Keeps only what is addressed to us and not yet stored, and of that no more than the oldest that fit in memory. */
async function fetchUnsettled(
  { db }: Worker,
  session: RelaySession,
  channels: FollowedChannel[],
): Promise<{ missed: Map<string, Delivery>; isWhole: boolean }> {
  const { http, clock } = session
  const windows = new Map(
    channels.map((followed) => [
      followed.state.uuid,
      { followed, since: followed.since(clock.offsetSeconds) },
    ]),
  )
  const since = Math.min(...[...windows.values()].map((window) => window.since))
  const missed = new Map<string, Delivery>()
  let weight = 0
  let isWhole = true
  for await (const page of http.pages({ kinds: READ_KINDS, '#h': [...windows.keys()], since })) {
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
  return { missed, isWhole }
}
