import { type RelaySession, verifyEvent } from '@waggle/buzz'
import { verifyEvents } from '@waggle/buzz/verify-events'
import { groupBy } from '@waggle/core/collections'
import { statement } from '@waggle/db'
import { type Arrival, sortArrivals } from '../admission/addressing.ts'
import { type Admission, admit, type Judged } from '../admission/admit.ts'
import { storeObservations } from '../admission/observations.ts'
import { hingesOnRoster, judge } from '../admission/verdict.ts'
import type { Worker } from '../worker.ts'
import { fingerprint } from './fingerprint.ts'
import type { FollowedChannel } from './followed-channel.ts'
import { refreshRosters } from './refresh-rosters.ts'

export interface Delivery extends Arrival {
  followed: FollowedChannel
}

const noteForeignUse = statement<
  [community: string, pubkey: string, eventId: string, localStamp: number],
  { id: string }
>(`
  UPDATE "Signer" SET "foreignEventId" = $3, "foreignSeenAt" = now()
  WHERE community = $1 AND pubkey = $2 AND "foreignClearedAt" < to_timestamp($4 + 1) AND "foreignEventId" IS DISTINCT FROM $3
  RETURNING id`)

/** Verifies, judges and stores a batch from the relay. Only what has been dealt with for good is marked as settled. */
export async function takeArrivals(
  worker: Worker,
  session: RelaySession,
  batch: Delivery[],
): Promise<Admission | null> {
  const { db, log } = worker
  const unsettled = batch.filter(({ followed, event }) => !followed.isSettled(event))
  const deliveries = [
    ...new Map(unsettled.map((delivery) => [fingerprint(delivery.event), delivery])).values(),
  ]
  const { addressed, foreign, observed } = await sortArrivals(db, deliveries)

  for (const { channel, event } of foreign) {
    if (!verifyEvent(event)) continue
    const localStamp = event.created_at - session.clock.offsetSeconds
    const [signer] = await noteForeignUse(db, channel.community, event.pubkey, event.id, localStamp)
    if (signer)
      log.warn('someone else is publishing with one of our keys', { pubkey: event.pubkey, event: event.id })
  }

  await storeObservations(
    worker,
    observed.flatMap((claim) => {
      const event = verifyEvent(claim.event)
      return event ? { ...claim, event } : []
    }),
  )

  const mentions = []
  const forged = []
  const verified = await verifyEvents(addressed.map(({ event }) => event))
  for (const [index, claim] of addressed.entries()) {
    const event = verified[index]
    if (event) mentions.push({ ...claim, event })
    else forged.push(claim)
  }
  await noteRejected(worker, forged)
  const judgeAll = (all: Judged['mention'][]): Judged[] =>
    all.map((mention) => ({ mention, verdict: judge(mention, session.clock.offsetSeconds) }))
  let judged = judgeAll(mentions)
  const doubted = mentions.filter((_, index) => judged[index] && hingesOnRoster(judged[index].verdict))
  if (doubted.length > 0) {
    await refreshRosters(session, [...new Set(doubted.map(({ followed }) => followed))])
    judged = judgeAll(mentions)
  }

  const admission = judged.length > 0 ? await admit(db, worker.seal, judged) : null
  for (const { followed, channel, event } of deliveries) {
    if (admission?.outdated.includes(channel.id)) followed.noteGap()
    else followed.settle(event)
  }
  if (admission?.hasRuns) worker.wakeRunner()
  for (const processId of admission?.publishers ?? []) worker.wakePublisher(processId)
  return admission
}

/** A forgery gets no inbox row, since it would take the id of the genuine event. */
async function noteRejected({ db, log }: Worker, forged: Arrival[]): Promise<void> {
  for (const [{ id, uuid }, claims] of groupBy(forged, ({ channel }) => channel)) {
    log.warn('events failed verification', {
      channel: uuid,
      count: claims.length,
      first: claims[0]?.event.id,
    })
    await db.prisma.channel.updateMany({
      where: { id },
      data: { rejectedEvents: { increment: claims.length } },
    })
  }
}
