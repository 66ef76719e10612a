import { Pump } from '@waggle/core/loop'
import { sessionKey } from '../sessions.ts'
import { BATCH_SIZE, type RelayWorker, type Stage } from '../worker.ts'
import { selectDueParts } from './due-parts.ts'
import { InFlight } from './in-flight.ts'
import { LeasedSigner, leaseSigners, reportSigner } from './leased-signer.ts'
import { sendParts } from './send-parts.ts'
import { showTyping } from './typing.ts'

/** Keeps well inside the relay's outbound queue of 1000 frames, past which it drops acknowledgements. */
const MAX_IN_FLIGHT_PER_SIGNER = 250

/** Leases signers, and picks as many of each one's pending parts as it has room to send. */
export class Publisher implements Stage {
  readonly #signers = new Map<string, LeasedSigner>()
  readonly #inFlight: InFlight
  readonly #picking = new Pump(
    () => this.#pick(),
    (error) => this.worker.log.failure('parts could not be sent', error),
  )
  #hasLeftSome = false

  constructor(private readonly worker: RelayWorker) {
    this.#inFlight = new InFlight(worker, (hasMore) => {
      if (hasMore || this.#hasLeftSome) this.wake()
    })
  }

  async tick(): Promise<void> {
    const leases = await leaseSigners(this.worker.db, this.worker.processId)
    for (const [id, signer] of this.#signers) {
      if (leases.some((lease) => lease.id === id && sessionKey(lease) === sessionKey(signer.lease))) continue
      this.#signers.delete(id)
      signer.release()
    }
    for (const lease of leases) {
      const signer = this.#signers.get(lease.id) ?? LeasedSigner.open(this.worker, lease)
      if (!signer) {
        await reportSigner(this.worker, lease, 'down', 'signer_unreadable')
        continue
      }
      this.#signers.set(lease.id, Object.assign(signer, { lease }))
      await signer.tick()
    }
    this.wake()
    this.#inFlight.tick()
    await showTyping(this.worker, [...this.#signers.values()])
  }

  wake(): void {
    this.#picking.wake()
  }

  async stop(): Promise<void> {
    await this.#picking.stop()
    await this.#inFlight.land()
    for (const signer of this.#signers.values()) signer.release()
    await this.#inFlight.stop()
  }

  /** How many parts to pick for a signer. One that cannot send still has parts to settle, should its mapping have ended. */
  #roomFor({ session, lease }: LeasedSigner): number {
    const quota = session?.info ? session.quotas.messages.room() : BATCH_SIZE
    const unused = MAX_IN_FLIGHT_PER_SIGNER - this.#inFlight.countFor(lease.id)
    return Math.max(0, Math.min(BATCH_SIZE, quota, unused))
  }

  async #pick(): Promise<undefined> {
    const signers = [...this.#signers.values()]
    if (signers.length === 0) return
    // One that connects midway waits for the next pick, or its later parts would overtake the first.
    const connected = new Set(signers.filter(({ session }) => session?.info))
    const rooms = signers.map((signer) => this.#roomFor(signer))
    const signerIds = signers.map(({ lease }) => lease.id)
    const parts = await selectDueParts(this.worker.db, signerIds, rooms, this.#inFlight.partIds)
    const picked = parts.flatMap((part) => {
      const signer = this.#signers.get(part.signerId)
      return signer ? [{ part, signer, maySend: connected.has(signer) }] : []
    })
    await sendParts(this.worker, this.#inFlight, picked)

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
}
