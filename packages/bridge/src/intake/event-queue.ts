import type { ClaimedEvent } from '@waggle/buzz'

/** About 10,000 ordinary messages. */
const MAX_WEIGHT = 16_000_000

/** Roughly the bytes that an event takes in memory. */
export const weightOf = ({ content, tags }: ClaimedEvent): number =>
  tags.reduce(
    (sum, tag) => tag.reduce((sum, value) => sum + 32 + value.length, sum + 32),
    1000 + content.length,
  )

/** One channel's live events, in order of arrival and within a bound on memory. */
export class EventQueue {
  readonly #events: ClaimedEvent[] = []
  #weight = 0

  get length(): number {
    return this.#events.length
  }

  /** False if there is no room for it. */
  add(event: ClaimedEvent): boolean {
    if (this.#weight > MAX_WEIGHT) return false
    this.#events.push(event)
    this.#weight += weightOf(event)
    return true
  }

  take(count = this.length): ClaimedEvent[] {
    const taken = this.#events.splice(0, count)
    for (const event of taken) this.#weight -= weightOf(event)
    return taken
  }
}
