import {
  anchorOf,
  COMMIT_WINDOW_SECONDS,
  channelOf,
  Kind,
  oldestFirst,
  RelayError,
  type RelaySession,
  readRoster,
  type VerifiedEvent,
  verifyEvent,
} from '@waggle/buzz'
import { chunk } from '@waggle/core/collections'
import { type Arrival, mayConcernUs, parentOf, sortArrivals } from '../admission/addressing.ts'
import { admit } from '../admission/admit.ts'
import { type ChannelState, usableSigner } from '../admission/channel-state.ts'
import { judge } from '../admission/verdict.ts'
import { READ_KINDS } from '../intake/reconcile.ts'
import { BATCH_SIZE, type RelayWorker } from '../worker.ts'
import { adopt, type OwnEvent, readOwnEvent } from './adopt.ts'

interface Reading {
  channel: ChannelState
  clockOffsetSeconds: number
  /** Oldest first. */
  events: VerifiedEvent[]
}

/**
 * Stores what a channel has held since the backup: other people's events as intake would, and our own as sent.
 * Intake cannot do this, since it tells a follow-up or a decision by the outbox row of the message that it replies to.
 */
export async function replayChannel(
  worker: RelayWorker,
  state: ChannelState,
  backedUpAt: Date,
): Promise<void> {
  const reading = await readWithAnyAgent(worker, state, backedUpAt)
  const { channel, events } = reading
  let own = events.flatMap((event) => readOwnEvent(channel, event) ?? [])
  const others = events.filter(({ pubkey }) => !channel.signers.some((signer) => signer.pubkey === pubkey))
  const answeredIds = new Set(own.map(({ mentionId }) => mentionId))

  // Ours needs its mention stored, and a mention may reply to ours, so a conversation takes a round for each turn.
  for (let answered = others.filter(({ id }) => answeredIds.has(id)); own.length > 0; ) {
    const unstored = new Set(answered.map(({ id }) => id))
    const isReady = ({ mentionId }: OwnEvent): boolean => !unstored.has(mentionId)
    for (const batch of chunk(own.filter(isReady), BATCH_SIZE)) await adopt(worker, channel, batch)
    own = own.filter((event) => !isReady(event))

    const unadopted = new Set<string | undefined>(own.map(({ event }) => event.id))
    const mustWait = (event: VerifiedEvent): boolean =>
      unadopted.has(parentOf(event)) || unadopted.has(anchorOf(event)?.root)
    await admitAll(
      worker,
      reading,
      answered.filter((event) => !mustWait(event)),
    )
    answered = answered.filter(mustWait)
  }
  await admitAll(
    worker,
    reading,
    others.filter(({ id }) => !answeredIds.has(id)),
  )
}

async function admitAll(
  { db, seal }: RelayWorker,
  { channel, clockOffsetSeconds }: Reading,
  events: VerifiedEvent[],
): Promise<void> {
  for (const batch of chunk(events, BATCH_SIZE)) {
    const arrivals = batch.map((event): Arrival<VerifiedEvent> => ({ channel, event, source: 'catch_up' }))
    const { addressed } = await sortArrivals(db, arrivals)
    const judged = addressed.map((mention) => ({ mention, verdict: judge(mention, clockOffsetSeconds) }))
    if (judged.length > 0 && (await admit(db, seal, judged)).outdated.length > 0)
      throw new Error('the mapping changed while its channel was being read')
  }
}

async function readWithAnyAgent(
  worker: RelayWorker,
  channel: ChannelState,
  backedUpAt: Date,
): Promise<Reading> {
  let failure: unknown = new RelayError('not_channel_member', 'every agent of the channel is revoked')
  for (const signer of channel.rules.agents.flatMap(({ pubkey }) => usableSigner(channel, pubkey) ?? [])) {
    const borrowed = worker.sessions.borrow(signer)
    if (!borrowed) {
      failure = new Error('this host cannot open the signer')
      continue
    }
    const { session, release } = borrowed
    try {
      return await read(session, channel, backedUpAt)
    } catch (error) {
      failure = error
    } finally {
      release()
    }
  }
  throw failure
}

async function read(
  { http, clock }: RelaySession,
  channel: ChannelState,
  backedUpAt: Date,
): Promise<Reading> {
  // This also sets our reading of the relay's clock.
  const { relayKey } = await http.info()
  const { uuid, cursor, mappedAt } = channel
  const readUntil = cursor ?? Math.min(...Object.values(mappedAt)) + clock.offsetSeconds
  const start = Math.min(readUntil, backedUpAt.getTime() / 1000 + clock.offsetSeconds)
  const since = Math.max(0, Math.floor(start) - COMMIT_WINDOW_SECONDS)

  const events = new Map<string, VerifiedEvent>()
  for await (const page of http.pages({ kinds: READ_KINDS, '#h': [uuid], since })) {
    for (const claim of page) {
      const isHere = claim.kind === Kind.reaction || channelOf(claim) === uuid
      const event =
        isHere && mayConcernUs({ channel, event: claim, source: 'catch_up' }) && verifyEvent(claim)
      if (event) events.set(event.id, event)
    }
  }
  // A key that cannot read the channel gets no rows and no error, which would look as if nothing had been answered.
  const [rosterEvent] = await http.query([{ kinds: [Kind.roster], '#d': [uuid] }])
  const roster = rosterEvent && readRoster(rosterEvent, relayKey)
  if (!roster) throw new RelayError('not_channel_member', 'the relay shows no roster')
  return {
    channel: { ...channel, relayKey, roster: roster.members },
    clockOffsetSeconds: clock.offsetSeconds,
    events: [...events.values()].sort(oldestFirst),
  }
}
