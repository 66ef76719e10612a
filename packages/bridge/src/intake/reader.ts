import { setTimeout as sleep } from 'node:timers/promises'
import {
  type ClaimedEvent,
  channelOf,
  Kind,
  MAX_CHANNELS_PER_REQUEST,
  RelayError,
  type RelaySession,
} from '@waggle/buzz'
import { chunk, groupBy } from '@waggle/core/collections'
import { Pump } from '@waggle/core/loop'
import { mayConcernUs } from '../admission/addressing.ts'
import type { BorrowedSession } from '../sessions.ts'
import { BATCH_SIZE, type Worker } from '../worker.ts'
import type { FollowedChannel } from './followed-channel.ts'
import { READ_KINDS, reconcile } from './reconcile.ts'
import { type Delivery, takeArrivals } from './take-arrivals.ts'
import { gatherHistory } from './thread-history.ts'

const RETRY_MS = 3000
/** Channels share a query if their cursors are about this close, so that one long gap is not read for all. */
const CURSOR_SPREAD_SECONDS = 600

/** Reads the channels that one key was chosen for: a live subscription to each, and regular passes over all. */
export class Reader {
  readonly #session: RelaySession
  readonly #unsubscribe = new Map<FollowedChannel, () => void>()
  /** The channels that have live events to take, in the order of their turns. */
  readonly #waiting = new Set<FollowedChannel>()
  readonly #live = new Pump(
    () => this.#takeLive(),
    (error) => this.#logFailure(error),
  )
  readonly #passes = new Pump(
    () => this.#runPasses(),
    (error) => this.#logFailure(error),
  )
  readonly #history = new Pump(
    () => this.#gatherHistory(),
    (error) => this.#logFailure(error),
  )
  #historyRetryAt = 0

  constructor(
    private readonly worker: Worker,
    private readonly borrowed: BorrowedSession,
  ) {
    this.#session = borrowed.session
  }

  /** Follows these channels and no others, and starts whatever is due. */
  tick(channels: FollowedChannel[], needsHistory: boolean): void {
    const wanted = new Set(channels)
    for (const [channel, unsubscribe] of this.#unsubscribe) {
      if (wanted.has(channel)) continue
      unsubscribe()
      this.#unsubscribe.delete(channel)
    }
    for (const channel of channels) {
      if (!this.#unsubscribe.has(channel)) this.#unsubscribe.set(channel, this.#subscribe(channel))
    }
    this.#passes.wake()
    if (needsHistory) this.#history.wake()
  }

  async stop(): Promise<void> {
    const stopping = [this.#live, this.#passes, this.#history].map((pump) => pump.stop())
    for (const unsubscribe of this.#unsubscribe.values()) unsubscribe()
    this.borrowed.release()
    await Promise.all(stopping)
  }

  #subscribe(followed: FollowedChannel): () => void {
    Object.assign(followed, { isSubscribed: false, subscriptionFault: null })
    // By channel, not by `#p`: a filter without `#h` gets no live messages, and follow-ups do not tag us.
    const filter = { kinds: [...READ_KINDS, Kind.roster], '#h': [followed.state.uuid], limit: 0 }
    return this.#session.watch([filter], {
      onEvent: (event) => this.#enqueue(followed, event),
      onLive: () => {
        Object.assign(followed, { isSubscribed: true, subscriptionFault: null })
        followed.noteGap()
        this.#passes.wake()
      },
      onDown: ({ fault }) => {
        followed.isSubscribed = false
        followed.subscriptionFault = fault === 'rate_limited' ? null : fault
        followed.isHeldBack = true
      },
    })
  }

  #enqueue(followed: FollowedChannel, event: ClaimedEvent): void {
    if (event.kind === Kind.roster) followed.liveRoster = event
    else {
      const isHere = event.kind === Kind.reaction || channelOf(event) === followed.state.uuid
      if (!isHere || this.#session.hasSent(event)) return
      if (!mayConcernUs({ channel: followed.state, event, source: 'live' })) return
      // What does not fit is dropped, and a pass fetches it.
      if (!followed.live.add(event)) followed.noteGap()
    }
    this.#waiting.add(followed)
    this.#live.wake()
  }

  /** Takes a like share from each channel, so that a flood in one does not hold up the others. */
  async #takeLive(): Promise<boolean> {
    const channels = [...this.#waiting].slice(0, BATCH_SIZE)
    const share = Math.floor(BATCH_SIZE / channels.length)
    const batch: Delivery[] = []
    try {
      for (const followed of channels) {
        const { liveRoster, live } = followed
        this.#waiting.delete(followed)
        followed.liveRoster = null
        if (liveRoster) await followed.takeRoster(liveRoster, this.#session.info?.relayKey ?? '')
        if (followed.isHeldBack) continue
        for (const event of live.take(share))
          batch.push({ followed, channel: followed.state, event, source: 'live' })
        if (live.length > 0) this.#waiting.add(followed)
      }
      await this.#take(batch)
    } catch (error) {
      for (const followed of channels) followed.noteGap()
      throw error
    }
    return this.#waiting.size > 0
  }

  async #take(batch: Delivery[]): Promise<void> {
    const admission = await takeArrivals(this.worker, this.#session, batch)
    if (admission?.needsHistory) this.#history.wake()
  }

  async #runPasses(): Promise<undefined> {
    const now = performance.now()
    const intervalMs = this.worker.settings.WAGGLE_RECONCILE_SECONDS * 1000
    const isSettling = ({ isSubscribed, subscriptionFault }: FollowedChannel): boolean =>
      !isSubscribed && !subscriptionFault
    const due = [...this.#unsubscribe.keys()].filter(
      (channel) => channel.nextPassAt <= now && !isSettling(channel),
    )
    // On the same beat for all, so that they share requests.
    for (const channel of due) channel.nextPassAt = (Math.floor(now / intervalMs) + 1) * intervalMs

    const intake = {
      take: (batch: Delivery[]) => this.#take(batch),
      // So that a pass does not overtake live events. Under a flood the queue is never empty, hence the limit.
      drainLive: () => Promise.race([this.#live.idle(), sleep(1000, undefined, { ref: false })]),
    }
    const offset = this.#session.clock.offsetSeconds
    const groups = groupBy(due, (channel) => Math.floor(channel.since(offset) / CURSOR_SPREAD_SECONDS))
    for (const channels of [...groups.values()].flatMap((group) => chunk(group, MAX_CHANNELS_PER_REQUEST))) {
      await reconcile(this.worker, this.#session, channels, intake).catch((error: unknown) => {
        for (const channel of channels)
          channel.passFault = error instanceof RelayError ? error.fault : 'internal_error'
        this.#logFailure(error)
      })
      for (const channel of channels) this.#afterPass(channel, Math.min(intervalMs, RETRY_MS))
    }
  }

  #afterPass(followed: FollowedChannel, retryMs: number): void {
    const { passFault, subscriptionFault, isHeldBack } = followed
    if (passFault) {
      followed.nextPassAt = performance.now() + retryMs
      if (passFault === 'held_by_other') followed.isHeldBack = true
      else followed.tryNextReader()
    } else if (subscriptionFault === 'not_channel_member') {
      // The key has been let in. Subscribing afresh is quicker than waiting out the backoff.
      this.#unsubscribe.get(followed)?.()
      this.#unsubscribe.delete(followed)
    } else if (isHeldBack && followed.isCaughtUp) {
      followed.isHeldBack = false
      this.#waiting.add(followed)
      this.#live.wake()
    }
  }

  async #gatherHistory(): Promise<boolean> {
    if (performance.now() < this.#historyRetryAt) return false
    const readable = [...this.#unsubscribe.keys()].filter(({ passFault }) => !passFault)
    return gatherHistory(
      this.worker,
      this.#session,
      readable.map(({ state }) => state.id),
    ).catch((error: unknown) => {
      this.#historyRetryAt = performance.now() + RETRY_MS
      throw error
    })
  }

  /** A relay's fault shows in the channel's health instead, once, and not at every retry. */
  #logFailure(error: unknown): void {
    const isShutdown = error instanceof Error && error.name === 'AbortError'
    if (!(error instanceof RelayError) && !isShutdown) this.worker.log.failure('intake failed', error)
  }
}
