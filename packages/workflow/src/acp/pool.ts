import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import type { AgentCommand } from '../deployment/commands.ts'
import type { ConnectedAgent } from './connected-agent.ts'

const UNUSED_MS = 5 * 60_000

const pools = new Map<string, Pool>()

/** One for each tenant and agent, so that tenants share no process and a busy one holds up no other. */
export function poolOf(tenantName: string, name: string): Pool {
  const key = `${tenantName}/${name}`
  const pool = pools.get(key) ?? new Pool()
  pools.set(key, pool)
  return pool
}

/** The steps that wait for a place, and the processes that wait for a step. */
export class Pool {
  readonly #queue = pLimit(1)
  /** Each with the timer that ends it, the longest unused first. */
  readonly #waiting = new Map<ConnectedAgent, NodeJS.Timeout>()
  readonly #watched = new WeakSet<ConnectedAgent>()

  /** Resolves with the function that gives the place up again. */
  takePlace(places: number, signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted()
    if (this.#queue.concurrency !== places) this.#queue.concurrency = places
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(signal.reason)
      signal.addEventListener('abort', giveUp)
      void this.#queue(async () => {
        signal.removeEventListener('abort', giveUp)
        if (!signal.aborted) await new Promise<void>(resolve)
      })
    })
  }

  /** The process that was used last, so that those a burst left over run out of time. Ends the outdated. */
  take(command: AgentCommand): ConnectedAgent | undefined {
    for (const agent of [...this.#waiting.keys()].reverse()) {
      if (isDeepStrictEqual(agent.command, command)) {
        this.#remove(agent)
        return agent
      }
      this.#end(agent)
    }
  }

  keep(agent: ConnectedAgent): void {
    this.#waiting.set(
      agent,
      setTimeout(() => this.#end(agent), UNUSED_MS),
    )
    if (this.#watched.has(agent)) return
    this.#watched.add(agent)
    void agent.disconnected.then(() => this.#end(agent))
  }

  #remove(agent: ConnectedAgent): boolean {
    clearTimeout(this.#waiting.get(agent))
    return this.#waiting.delete(agent)
  }

  /** One that is at work is its step's to end. */
  #end(agent: ConnectedAgent): void {
    if (this.#remove(agent)) void agent.end()
  }
}
