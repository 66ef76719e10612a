import { setTimeout as sleep } from 'node:timers/promises'
import { Pump } from '@waggle/core/loop'
import { BATCH_SIZE, type Worker } from '../worker.ts'
import type { DeliveryResult } from './deliver.ts'
import type { DuePart } from './due-parts.ts'
import { type Delivered, recordDeliveries } from './record-deliveries.ts'

const GRACE_MS = 2000

/** The parts that have been picked and whose results are not yet committed. */
export class InFlight {
  readonly #signerByPart = new Map<string, string>()
  readonly #awaited = new Set<Promise<void>>()
  readonly #results: Delivered[] = []
  readonly #recording = new Pump(
    () => this.#record(),
    (error) => this.worker.log.failure('deliveries could not be recorded', error),
  )

  constructor(
    private readonly worker: Worker,
    /** Told whether any of their threads has more to send. */
    private readonly onRecorded: (hasMore: boolean) => void,
  ) {}

  get partIds(): string[] {
    return [...this.#signerByPart.keys()]
  }

  countFor(signerId: string): number {
    return [...this.#signerByPart.values()].filter((id) => id === signerId).length
  }

  /** Results are recorded as they come, so that one lost acknowledgement holds up only its own thread. */
  add(part: DuePart, eventId: string | null, pending: DeliveryResult | Promise<DeliveryResult>): void {
    this.#signerByPart.set(part.id, part.signerId)
    const awaited = Promise.resolve(pending).then((result) => {
      this.#awaited.delete(awaited)
      this.#results.push({ part, eventId, result })
      this.#recording.wake()
    })
    this.#awaited.add(awaited)
  }

  /** Tries again whatever could not be recorded. */
  tick(): void {
    this.#recording.wake()
  }

  /** Gives the relay a moment to answer. */
  async land(): Promise<void> {
    await Promise.race([Promise.all(this.#awaited), sleep(GRACE_MS, undefined, { ref: false })])
  }

  async stop(): Promise<void> {
    await this.#recording.stop()
    while (await this.#record());
  }

  async #record(): Promise<boolean> {
    const batch = this.#results.slice(0, BATCH_SIZE)
    if (batch.length === 0) return false
    const hasMore = await recordDeliveries(this.worker, batch)
    this.#results.splice(0, batch.length)
    for (const { part } of batch) this.#signerByPart.delete(part.id)
    this.onRecorded(hasMore)
    return this.#results.length > 0
  }
}
