import { anchorOf, Kind, oldestFirst, type RelaySession } from '@waggle/buzz'
import { chunk } from '@waggle/core/collections'
import { statement } from '@waggle/db'
import { isFromAgent } from '../admission/addressing.ts'
import { BATCH_SIZE, type Worker } from '../worker.ts'
import { fetchUnsettled } from './fetch-unsettled.ts'
import { fingerprint } from './fingerprint.ts'
import type { FollowedChannel } from './followed-channel.ts'
import { planPass } from './plan-pass.ts'
import { refreshNames, refreshRosters } from './refresh-rosters.ts'
import type { Delivery } from './take-arrivals.ts'

export const READ_KINDS = [Kind.message, Kind.edit, Kind.reaction]

const storePass = statement<
  [ids: string[], versions: number[], owner: string, startedAt: number, movesCursor: boolean],
  { id: string }
>(`
  UPDATE "Channel" c SET cursor = CASE WHEN $5 THEN $4 ELSE cursor END, "newKeys" = '{}', "lastPassAt" = now()
  FROM unnest($1::uuid[], $2::int[]) read(id, version), "Mapping" m
  WHERE c.id = read.id AND c."leaseOwner" = $3 AND m.id = c."mappingId" AND m.version = read.version
  RETURNING c.id`)

interface Taker {
  take(batch: Delivery[]): Promise<void>
  drainLive(): Promise<void>
}

/**
 * One pass over some channels: whatever is unread since their cursors, oldest first. Live frames can be dropped
 * and EOSE proves nothing, so this, not the subscription, is what guarantees that no mention is missed.
 */
export async function reconcile(
  worker: Worker,
  session: RelaySession,
  wanted: FollowedChannel[],
  intake: Taker,
): Promise<void> {
  const gapsBefore = new Map(wanted.map((channel) => [channel, channel.gaps]))
  const channels = await readableOf(session, wanted)
  if (channels.length === 0) return
  const startedAt = session.clock.now()

  const { onlyNew, census } = await planPass(session, channels, READ_KINDS)
  const filter = { kinds: READ_KINDS, ...onlyNew }
  const { missed, isWhole, isLong } = await fetchUnsettled(worker, session, channels, filter, () =>
    takeNewThreads(worker, session, channels, intake),
  )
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
  const stored = await storePass(
    worker.db,
    ids,
    covered.map(({ state }) => state.version),
    worker.processId,
    startedAt,
    !onlyNew,
  )
  for (const channel of covered.filter(({ state }) => stored.some(({ id }) => id === state.id))) {
    channel.census = census
    if (onlyNew) continue
    channel.isBusy = isLong
    channel.advance(startedAt, gapsBefore.get(channel))
  }
  await refreshNames(worker, session, covered)
}

/**
 * After a long gap, starts on the mentions that the relay can pick out by their tag while the rest is still being read.
 * Only those whose place in the order cannot matter: each opens a thread, and no agent has drawn on the budget before it.
 */
async function takeNewThreads(
  worker: Worker,
  session: RelaySession,
  channels: FollowedChannel[],
  intake: Taker,
): Promise<void> {
  const behind = channels.filter(({ isHeldBack }) => isHeldBack)
  const tagged: Delivery[][] = []
  for (const key of new Set(behind.flatMap(({ state }) => state.rules.agents.map(({ pubkey }) => pubkey)))) {
    const { missed } = await fetchUnsettled(worker, session, behind, { kinds: [Kind.message], '#p': [key] })
    tagged.push([...missed.values()])
  }
  const drawnOn = new Set<FollowedChannel>()
  const early = tagged
    .flat()
    .sort((a, b) => oldestFirst(a.event, b.event))
    .filter((delivery) => {
      if (isFromAgent(delivery)) drawnOn.add(delivery.followed)
      return !drawnOn.has(delivery.followed) && !anchorOf(delivery.event)
    })
  for (const batch of chunk(early, BATCH_SIZE)) await intake.take(batch)
}

async function readableOf(session: RelaySession, channels: FollowedChannel[]): Promise<FollowedChannel[]> {
  const readable = await refreshRosters(session, channels)
  for (const channel of channels) channel.passFault = await channel.updateHold(readable.has(channel))
  return channels.filter(({ passFault }) => passFault === null)
}
