import { LRUCache } from 'lru-cache'
import type { Arrival } from './addressing.ts'

/** How many mentions a source can send at once before only it pays for more. */
const BURST = 5

// Only an order of service, so losing it in a restart loses nothing.
const busyUntil = new LRUCache<string, number>({ max: 50_000 })

/**
 * A mention's place in the queues. Each mention pushes back the later ones of its author, its channel and its tenant,
 * so a flood lines up behind everyone else. A turn only orders work: nothing waits for it while there is room.
 */
export function nextTurn({ channel, event }: Pick<Arrival, 'channel' | 'event'>, now = Date.now()): Date {
  const sources = [
    { key: `${channel.tenantId}/${event.pubkey}`, stepMs: 10_000 },
    { key: channel.id, stepMs: 2000 },
    { key: channel.tenantId, stepMs: 500 },
  ]
  let turn = now
  let isFlood = false
  for (const { key, stepMs } of sources) {
    const free = Math.max(now, busyUntil.get(key) ?? 0)
    turn = Math.max(turn, free)
    // One author's flood must not use up the share of the others in the channel, nor one channel's that of its tenant.
    if (!isFlood) busyUntil.set(key, free + stepMs)
    isFlood ||= free - now >= BURST * stepMs
  }
  return new Date(turn)
}
