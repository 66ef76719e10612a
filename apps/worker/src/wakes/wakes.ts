import type { Log } from '@waggle/core/log'
import { Pump } from '@waggle/core/loop'
import type { WakeBackend } from './backend.ts'
import { postgresWakes } from './postgres.ts'

const WARN_EVERY_MS = 60_000

/** Signals that carry nothing: each tells a worker to look at the rows. */
export class Wakes {
  readonly #senders = new Map<string, Pump>()

  private constructor(
    /** All are listened to, since a process with no queue wakes through the database. The first is sent to. */
    private readonly backends: [WakeBackend, ...WakeBackend[]],
    private readonly warn: () => void,
  ) {}

  static async open(databaseUrl: string, redisUrl: string | undefined, log: Log): Promise<Wakes> {
    let warnedAt = Number.NEGATIVE_INFINITY
    const warn = (): void => {
      if (performance.now() - warnedAt < WARN_EVERY_MS) return
      warnedAt = performance.now()
      log.warn('the queue is unreachable; work goes on, up to half a second later')
    }
    const postgres = postgresWakes(databaseUrl, warn)
    return new Wakes(
      redisUrl ? [(await import('./redis.ts')).redisWakes(redisUrl, warn), postgres] : [postgres],
      warn,
    )
  }

  /** Returns at once. Wakes that are sent while one is on its way become one. */
  send(queueName: string): void {
    const sender =
      this.#senders.get(queueName) ??
      new Pump(async () => void (await this.backends[0].send(queueName)), this.warn)
    this.#senders.set(queueName, sender)
    sender.wake()
  }

  listen(queueName: string, onWake: () => void): void {
    for (const backend of this.backends) backend.listen(queueName, onWake)
  }

  /** Removes the queue of a process that has gone. */
  async discard(queueName: string): Promise<void> {
    this.#senders.delete(queueName)
    await this.backends[0].discard?.(queueName)
  }

  async close(): Promise<void> {
    await Promise.all(this.backends.map((backend) => backend.close()))
  }
}
