import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import type { ClaimedEvent, RelaySession } from '@waggle/buzz'
import { chunk } from '@waggle/core/collections'
import { Pump } from '@waggle/core/loop'
import { mappingView } from '../mappings/view.ts'
import { sessionKey } from '../sessions.ts'
import { BATCH_SIZE, type RelayWorker, type Stage } from '../worker.ts'
import { type DeliveryResult, deliver, spendAttempt } from './deliver.ts'
import { type DuePart, selectDueParts } from './due-parts.ts'
import { LeasedSigner, leaseSigners, reportSigner } from './leased-signer.ts'
import { type Delivered, recordDeliveries } from './record-deliveries.ts'
import { type SignedPart, signPart, storeSigned } from './sign-parts.ts'
import { showTyping } from './typing.ts'

/** Keeps well inside the relay's outbound queue of 1000 frames, past which it drops acknowledgements. */
const MAX_IN_FLIGHT_PER_SIGNER = 250
const SIGNED_AT_ONCE = 50
const GRACE_MS = 2000

type Signed = SignedPart & { session: RelaySession }

/** Leases signers, and gets each one's pending parts to its relay, once each and in order within a thread. */
export class Publisher implements Stage {
  readonly #signers = new Map<string, LeasedSigner>()
  /** The signer of each part that has been picked and whose result is not yet committed. */
  readonly #busy = new Map<string, string>()
  readonly #inFlight = new Set<Promise<void>>()
  readonly #results: Delivered[] = []
  readonly #sending = new Pump(
    () => this.#send(),
    (error) => this.worker.log.failure('parts could not be sent', error),
  )
  readonly #recording = new Pump(
    () => this.#record(),
    (error) => this.worker.log.failure('deliveries could not be recorded', error),
  )
  #hasLeftSome = false

  constructor(private readonly worker: RelayWorker) {}

  async tick(): Promise<void> {
    const leases = await leaseSigners(this.worker.db, this.worker.processId)
    for (const [id, signer] of this.#signers) {
      if (leases.some((lease) => lease.id === id && sessionKey(lease) === sessionKey(signer.lease))) continue
      this.#signers.delete(id)
      signer.release()
    }
    for (const lease of leases) {
      if (lease.sealed && !this.worker.sessions.canBorrow(lease)) {
        await reportSigner(this.worker, lease, 'down', 'signer_unreadable')
        continue
      }
      const signer = this.#signers.get(lease.id) ?? new LeasedSigner(this.worker, lease)
      this.#signers.set(lease.id, Object.assign(signer, { lease }))
      await signer.tick()
    }
    this.#sending.wake()
    this.#recording.wake()
    await showTyping(this.worker, [...this.#signers.values()])
  }

  wake(): void {
    this.#sending.wake()
  }

  async stop(): Promise<void> {
    await this.#sending.stop()
    await Promise.race([Promise.all(this.#inFlight), sleep(GRACE_MS, undefined, { ref: false })])
    for (const signer of this.#signers.values()) signer.release()
    await this.#recording.stop()
    while (await this.#record());
  }

  /** How many parts to pick for a signer. One that cannot send still has parts to settle, should its mapping have ended. */
  #roomFor({ session, lease }: LeasedSigner): number {
    const inFlight = [...this.#busy.values()].filter((signerId) => signerId === lease.id).length
    const quota = session?.info ? session.quotas.messages.room() : BATCH_SIZE
    return Math.max(0, Math.min(BATCH_SIZE, quota, MAX_IN_FLIGHT_PER_SIGNER - inFlight))
  }

  async #send(): Promise<undefined> {
    const signers = [...this.#signers.values()]
    if (signers.length === 0) return
    // One that connects midway waits for the next pick, or its later parts would overtake the first.
    const connected = new Set(signers.filter(({ session }) => session?.info))
    const rooms = signers.map((signer) => this.#roomFor(signer))
    const parts = await selectDueParts(
      this.worker.db,
      signers.map(({ lease }) => lease.id),
      rooms,
      [...this.#busy.keys()],
    )

    // In slices, so that the database stores one while the next is being signed.
    let sending: Promise<void> | undefined
    for (const slice of chunk(parts, SIGNED_AT_ONCE)) {
      const signing = sending
        ? setImmediate().then(() => this.#sign(slice, connected))
        : this.#sign(slice, connected)
      const [signed] = await Promise.all([signing, sending])
      sending = this.#storeAndDeliver(signed)
    }
    await sending

    const limited = signers.filter(
      ({ lease }, index) => parts.filter((part) => part.signerId === lease.id).length === rooms[index],
    )
    this.#hasLeftSome = limited.length > 0
    for (const signer of signers) {
      const { session } = signer
      if (!connected.has(signer) || !session?.info || session.quotas.messages.room() === 0)
        signer.whenReady(() => this.wake())
      else if (limited.includes(signer) && this.#roomFor(signer) > 0) this.wake()
    }
  }

  /** Parts that need no new signature are dealt with at once. */
  async #sign(parts: DuePart[], connected: Set<LeasedSigner>): Promise<Signed[]> {
    const signed: Signed[] = []
    for (const part of parts) {
      const signer = this.#signers.get(part.signerId)
      const obstacle = signer && (await this.#obstacleTo(part, signer))
      const session = signer?.session
      if (obstacle) this.#track(part, part.eventId, Promise.resolve(obstacle))
      if (obstacle || !signer || !session || !connected.has(signer)) continue
      try {
        if (!part.sealedEvent) signed.push({ ...signPart(this.worker, session, part), session })
        else this.#deliver(session, part, JSON.parse(this.worker.keyring.open('message', part.sealedEvent)))
      } catch (error) {
        if (part.attempts === 0)
          this.worker.log.failure('a part could not be prepared', error, { part: part.id })
        // Such as text sealed to a key that this host lacks. The rest of the batch, of any tenant, still goes.
        this.#track(part, part.eventId, Promise.resolve(spendAttempt(part, 'internal_error', error)))
      }
    }
    return signed
  }

  async #storeAndDeliver(signed: Signed[]): Promise<void> {
    for (const { session, part, event } of await storeSigned(this.worker, signed))
      this.#deliver(session, part, event)
  }

  /** The mapping is asked again at the last moment: nothing is signed for an agent that has left it. */
  async #obstacleTo(part: DuePart, { lease, session }: LeasedSigner): Promise<DeliveryResult | null> {
    if (part.mappingStatus !== 'active')
      return { kind: 'undeliverable', reason: `mapping_${part.mappingStatus}` }
    if (!part.isChannelActive) return { kind: 'undeliverable', reason: 'channel_unmapped' }
    const mapping = await mappingView(this.worker.db.prisma, part.mappingId, part.mappingVersion)
    const agent = mapping.agentIn(part.channelUuid, part.agent)
    if (!agent) return { kind: 'undeliverable', reason: 'agent_unmapped' }
    // What the old key has signed may be out already, so the old key sees it through.
    if (agent.pubkey !== lease.pubkey && !part.eventId) return { kind: 'other_signer', pubkey: agent.pubkey }
    if (!session) return { kind: 'undeliverable', reason: 'signer_revoked' }
    const fault = session.failure?.fault
    const isShutOutForGood = !lease.active && (fault === 'not_relay_member' || fault === 'banned')
    return isShutOutForGood ? { kind: 'undeliverable', reason: fault } : null
  }

  #deliver(session: RelaySession, part: DuePart, event: ClaimedEvent): void {
    this.#track(part, event.id, deliver(session, part, event))
  }

  /** Results are recorded as they come, so that one lost acknowledgement holds up only its own thread. */
  #track(part: DuePart, eventId: string | null, pending: Promise<DeliveryResult>): void {
    this.#busy.set(part.id, part.signerId)
    const tracked = pending.then((result) => {
      this.#inFlight.delete(tracked)
      this.#results.push({ part, eventId, result })
      this.#recording.wake()
    })
    this.#inFlight.add(tracked)
  }

  async #record(): Promise<boolean> {
    const batch = this.#results.slice(0, BATCH_SIZE)
    if (batch.length === 0) return false
    const hasMore = await recordDeliveries(this.worker, batch)
    this.#results.splice(0, batch.length)
    for (const { part } of batch) this.#busy.delete(part.id)
    if (hasMore || this.#hasLeftSome) this.wake()
    return this.#results.length > 0
  }
}
