import { type ClaimedEvent, COMMIT_WINDOW_SECONDS, type Filter, readRoster } from '@waggle/buzz'
import { isUniqueViolation, statement } from '@waggle/db'
import {
  type ChannelSigner,
  type ChannelState,
  isOnRoster,
  usableSigner,
} from '../admission/channel-state.ts'
import type { ReasonCode } from '../vocabulary.ts'
import type { Worker } from '../worker.ts'
import { EventQueue } from './event-queue.ts'
import { fingerprint } from './fingerprint.ts'

const LEASED = 'id = $1 AND "leaseOwner" = $2'

const storeReport = statement<[id: string, owner: string, state: string, fault: string | null]>(
  `UPDATE "Channel" SET "readerState" = $3, "readerFault" = $4, "readerStateAt" = now() WHERE ${LEASED}`,
)

const storeRoster = statement<[id: string, owner: string, roster: string, stamp: number, relayKey: string]>(
  `UPDATE "Channel" SET roster = $3, "rosterStamp" = $4, "relayKey" = $5 WHERE ${LEASED}`,
)

const storeHeld = statement<[id: string, owner: string, held: boolean]>(
  `UPDATE "Channel" SET held = $3 WHERE ${LEASED}`,
)

/** How many events the relay held for a filter, all of which a pass has read. */
export interface Census {
  filter: Filter & { until: number }
  count: number
}

/** What the process that leases a channel knows of it, and what it reports. */
export class FollowedChannel {
  readonly live = new EventQueue()
  /** Until a pass has covered the gap, live events wait, so that they do not overtake older ones. */
  isHeldBack = true
  /** The latest roster to arrive live, not yet verified. */
  liveRoster: ClaimedEvent | null = null
  /** Counts gaps, so that a pass can tell that another opened while it ran. */
  gaps = 0
  isSubscribed = false
  subscriptionFault: ReasonCode | null = null
  passFault: ReasonCode | null = null
  nextPassAt = 0
  infoEventId = ''
  /** Whether its last whole pass, with the channels that shared it, took more than a page. */
  isBusy = false
  census: Census | null = null
  /** The stamps of the events within the overlap that are dealt with, by fingerprint. */
  readonly #settled = new Map<string, number>()
  #gapsCovered = -1
  #readerTurn = 0
  #roster: { eventId: string; stamp: number } | null = null
  #isHeld: boolean | null = null
  #reported = ''

  constructor(
    private readonly worker: Worker,
    readonly state: ChannelState,
  ) {}

  /** The agent whose key reads the channel. Undefined if every one is revoked. */
  get reader(): ChannelSigner | undefined {
    const signers = this.state.rules.agents.flatMap(({ pubkey }) => usableSigner(this.state, pubkey) ?? [])
    return signers[this.#readerTurn % signers.length]
  }

  /** Subscribed, and a pass has covered everything before that. */
  get isCaughtUp(): boolean {
    return this.isSubscribed && this.#gapsCovered === this.gaps
  }

  tryNextReader(): void {
    this.#readerTurn++
  }

  noteGap(): void {
    this.isHeldBack = true
    this.gaps++
    this.nextPassAt = 0
  }

  /** An author's stamp can be a whole clock window behind the moment that the relay stored the event. */
  since(clockOffsetSeconds: number): number {
    const mappedAt = Math.min(...Object.values(this.state.mappedAt)) + clockOffsetSeconds
    return Math.max(0, (this.state.cursor ?? mappedAt) - COMMIT_WINDOW_SECONDS)
  }

  isSettled(event: ClaimedEvent): boolean {
    return this.#settled.has(fingerprint(event))
  }

  settle(event: ClaimedEvent): void {
    this.#settled.set(fingerprint(event), event.created_at)
  }

  advance(cursor: number, gapsCovered = -1): void {
    this.#gapsCovered = gapsCovered
    Object.assign(this.state, { cursor, newKeys: [] })
    const since = this.since(0)
    for (const [key, stamp] of this.#settled) if (stamp < since) this.#settled.delete(key)
  }

  /** Whether the event is this channel's genuine roster. An older one than is known changes nothing. */
  async takeRoster(event: ClaimedEvent, relayKey: string): Promise<boolean> {
    if (event.id === this.#roster?.eventId) return true
    const roster = readRoster(event, relayKey)
    if (roster?.channelId !== this.state.uuid) return false
    if (this.#roster && roster.stampedAt < this.#roster.stamp) return true
    const { db, processId } = this.worker
    await storeRoster(
      db,
      this.state.id,
      processId,
      JSON.stringify(roster.members),
      roster.stampedAt,
      relayKey,
    )
    this.#roster = { eventId: event.id, stamp: roster.stampedAt }
    Object.assign(this.state, { roster: roster.members, relayKey })
    return true
  }

  /** Holds the channel against other tenants while one of its signers is provably in it. Returns what stops a pass. */
  async updateHold(isReadable: boolean): Promise<ReasonCode | null> {
    const isHeld = isReadable && this.state.rules.agents.some(({ pubkey }) => isOnRoster(this.state, pubkey))
    try {
      if (isHeld !== this.#isHeld)
        await storeHeld(this.worker.db, this.state.id, this.worker.processId, isHeld)
    } catch (error) {
      if (isUniqueViolation(error)) return 'held_by_other'
      throw error
    }
    this.#isHeld = isHeld
    return isReadable ? null : 'not_channel_member'
  }

  async report(): Promise<void> {
    const fault = this.reader ? (this.subscriptionFault ?? this.passFault) : 'signer_revoked'
    const state = fault ? 'down' : this.isSubscribed && !this.isHeldBack ? 'live' : 'catching_up'
    if (this.#reported === state + fault) return
    const { db, log, processId } = this.worker
    await storeReport(db, this.state.id, processId, state, fault)
    this.#reported = state + fault
    if (fault) log.warn('a channel cannot be read', { channel: this.state.uuid, fault })
  }
}
