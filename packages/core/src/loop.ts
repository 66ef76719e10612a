import { setTimeout as sleep } from 'node:timers/promises'

/** Doubles from `firstMs` up to `maxMs`, with a quarter of jitter. The first attempt is number 1. */
export function backoffMs(attempt: number, firstMs: number, maxMs: number): number {
  return Math.round(Math.min(maxMs, firstMs * 2 ** (attempt - 1)) * (0.75 + Math.random() / 4))
}

/** Sleeps, but returns early and quietly once the signal aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => {})
}

/**
 * Runs `step` whenever it is woken, never twice at once. Wakes that arrive during a step merge into one more
 * step, so work batches itself under load and waits for no timer when idle.
 */
export class Pump {
  #running: Promise<void> | null = null
  #wanted = false
  #stopped = false
  #isFailing = false

  /** `step` returns true if it should run again straight away. `onError` hears only the first failure of a series. */
  constructor(
    private readonly step: () => Promise<boolean | undefined>,
    private readonly onError: (error: unknown) => void,
  ) {}

  wake(): void {
    this.#wanted = true
    this.#running ??= this.#run()
  }

  async idle(): Promise<void> {
    await this.#running
  }

  stop(): Promise<void> {
    this.#stopped = true
    return this.idle()
  }

  async #run(): Promise<void> {
    // Lets the rest of the current burst, such as frames from one socket read, join the first step.
    await new Promise(setImmediate)
    while (this.#wanted && !this.#stopped) {
      this.#wanted = false
      try {
        if (await this.step()) this.#wanted = true
        this.#isFailing = false
      } catch (error) {
        if (!this.#isFailing) this.onError(error)
        this.#isFailing = true
      }
    }
    this.#running = null
  }
}

/** Runs a task now and then after each pause, until the returned function is called. Reports only the first failure of a series. */
export function repeat(
  pauseMs: number,
  task: () => Promise<void>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stopping = new AbortController()
  const running = (async () => {
    for (let isFailing = false; !stopping.signal.aborted; await pause(pauseMs, stopping.signal)) {
      try {
        await task()
        isFailing = false
      } catch (error) {
        if (!isFailing) onError(error)
        isFailing = true
      }
    }
  })()
  return () => {
    stopping.abort()
    return running
  }
}

/**
 * Gives `work` a signal that aborts with `signal` or, as a `TimeoutError`, after `ms`. Not `AbortSignal.any`: on Node 20
 * it leaks into a long-lived signal and can lose its timeout to the collector.
 */
export async function withDeadline<Result>(
  signal: AbortSignal,
  ms: number,
  work: (signal: AbortSignal) => PromiseLike<Result>,
): Promise<Result> {
  signal.throwIfAborted()
  const controller = new AbortController()
  const abort = (): void => controller.abort(signal.reason)
  const timer = setTimeout(() => controller.abort(new DOMException('Out of time.', 'TimeoutError')), ms)
  signal.addEventListener('abort', abort)
  try {
    return await work(controller.signal)
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', abort)
  }
}

/** Asks until there is an answer or the deadline has passed, less often the longer it has waited. */
export async function pollUntil<Answer>(
  deadline: Date,
  ask: () => Promise<Answer | null>,
): Promise<Answer | null> {
  const startedAt = Date.now()
  while (Date.now() < deadline.getTime()) {
    await sleep(Math.min(100, 2 + (Date.now() - startedAt) / 10))
    const answer = await ask()
    if (answer) return answer
  }
  return null
}
