import { currentSealer } from '@waggle/access'
import { CLOCK_WINDOW_SECONDS, verifyEvent } from '@waggle/buzz'
import { Refusal } from '@waggle/core/errors'
import { sha256Hex } from '@waggle/core/ids'
import { type Database, statement } from '@waggle/db'
import { notify } from '@waggle/db/notify'
import { Queue } from '../worker.ts'
import { channelFinder, mayConcernUs, sortArrivals } from './addressing.ts'
import { admit } from './admit.ts'
import { loadChannels } from './channel-state.ts'
import { hingesOnRoster, judge } from './verdict.ts'

export interface IntakeReceipt {
  eventId: string
  outcome: 'admitted' | 'denied' | 'ignored' | 'not_addressed'
  reason: string | null
  isDuplicate: boolean
}

const selectChannel = statement<[mappingId: string, uuid: string | null], { id: string; isRead: boolean }>(`
  SELECT id, "readerState" = 'live' AND "leaseOwner" IN (SELECT id FROM "LiveProcess") AS "isRead"
  FROM "Channel" WHERE "mappingId" = $1 AND uuid = $2 AND active`)

/** The mapping that an intake secret belongs to. It is all that a request has a say in. */
export async function mappingForIntakeSecret(db: Database, secret: string): Promise<string> {
  const mapping = await db.prisma.mapping.findUnique({ where: { intakeSecretHash: sha256Hex(secret) } })
  if (!mapping) throw new Refusal('unauthenticated', 'The intake secret is missing or wrong.')
  return mapping.id
}

/** Takes a signed event that a deployment forwards itself through the admission that the relay's events pass. */
export async function admitForwardedEvent(
  db: Database,
  mappingId: string,
  input: unknown,
): Promise<IntakeReceipt> {
  const event = verifyEvent(input)
  if (!event) throw new Refusal('invalid', 'The body is not a Nostr event with a valid id and signature.')
  if (event.created_at > Date.now() / 1000 + CLOCK_WINDOW_SECONDS)
    throw new Refusal('invalid', 'The event is stamped in the future.')

  const [row] = await selectChannel(db, mappingId, (await channelFinder(db, [event]))(event))
  const [channel] = row ? await loadChannels(db, [row.id]) : []
  if (!channel)
    throw new Refusal('not_found', "The event's channel is not an active channel of this mapping.")
  if (!row?.isRead)
    throw new Refusal('unavailable', "No intake worker has the channel's live roster. Send it again shortly.")

  // Its denial may have been erased, and it would be judged afresh under a later mapping.
  if (event.created_at <= channel.forgottenUntil)
    throw new Refusal('invalid', 'The event is older than the records that this channel keeps.')

  const arrivals = [{ channel, event, source: 'http' as const }].filter(mayConcernUs)
  const [addressed] = (await sortArrivals(db, arrivals)).addressed
  if (!addressed) return { eventId: event.id, outcome: 'not_addressed', reason: null, isDuplicate: false }

  const mention = { ...addressed, event }
  const verdict = judge(mention, 0)
  if (hingesOnRoster(verdict) && (channel.cursor ?? 0) <= event.created_at)
    throw new Refusal('unavailable', 'The roster has not been read since this event. Send it again shortly.')
  const seal = await currentSealer(db.prisma, 'message')
  const { stored, outdated, hasRuns, publishers } = await admit(db, seal, [{ mention, verdict }])
  if (outdated.length > 0) return admitForwardedEvent(db, mappingId, input)

  if (hasRuns) await notify(db, Queue.runner)
  for (const processId of publishers) await notify(db, Queue.publisher(processId))

  const { tenantId, community } = channel
  const { state, reason } = await db.prisma.inboxEvent.findUniqueOrThrow({
    where: { tenantId_community_eventId: { tenantId, community, eventId: event.id } },
    select: { state: true, reason: true },
  })
  return { eventId: event.id, outcome: state, reason, isDuplicate: stored.length === 0 }
}
