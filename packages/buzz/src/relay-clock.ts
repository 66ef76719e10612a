/** The relay judges stamps by its own clock, which its HTTP `Date` header gives away to the second. */
export class RelayClock {
  /** Kept against the monotonic clock: after a step in the wall clock, a stamp could be too far ahead ever to be sent. */
  #originMs = Date.now() - performance.now()

  get #offsetMs(): number {
    return this.#originMs + performance.now() - Date.now()
  }

  /** How far the relay is ahead of this machine. */
  get offsetSeconds(): number {
    return Math.round(this.#offsetMs / 1000) || 0
  }

  now(): number {
    return Math.floor((this.#originMs + performance.now()) / 1000)
  }

  observe(dateHeader: string | null, sentAt: number): void {
    const relayTime = Date.parse(dateHeader ?? '')
    if (Number.isNaN(relayTime)) return
    // Servers cache the header for up to a second, on top of dropping the fraction.
    const [least, most] = [relayTime - Date.now(), relayTime + 2000 - sentAt]
    const isPlausible = (offsetMs: number): boolean => offsetMs >= least && offsetMs <= most
    const offsetMs = [0, this.#offsetMs].find(isPlausible) ?? least + 500
    this.#originMs = Date.now() + offsetMs - performance.now()
  }
}
