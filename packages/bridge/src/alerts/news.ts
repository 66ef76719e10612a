import { formatCount } from '../operations/terms.ts'
import type { Condition } from './terms.ts'

/** After a condition has been reported, more of it waits this long and then goes as one message. */
export const QUIET_MS = 5 * 60_000
/** A stall that passes sooner, such as a restart, is not reported. */
export const PATIENCE_MS = 60_000

export interface Pile {
  count: number
  newestId: string
}

/** Only counts and Waggle's own fixed words, so that nothing a user wrote or named can get into a message. */
export interface Observed {
  dead_letters?: Pile
  reconciliation?: Pile
  stalled?: string[]
}

export type Memory = {
  toldAt?: Partial<Record<Condition, number>>
  piles?: Partial<Record<Condition, Pick<Pile, keyof Pile>>>
  /** When each present cause of a stall was first seen. */
  stalledSince?: Record<string, number>
  toldCauses?: string[]
}

export type News = { condition: Condition; isResolved: boolean; count: number; text: string }

const PILE_TEXTS = { dead_letters: 'Open dead letters', reconciliation: 'Actions that need reconciling' }

/** What is worth saying now, and what to remember once it is said. */
export function findNews(before: Memory, observed: Observed, now: number): { news: News[]; memory: Memory } {
  const news: News[] = []
  const memory = { ...before, toldAt: { ...before.toldAt }, piles: { ...before.piles } }
  const tell = (condition: Condition, count: number, text: string): boolean => {
    if (now - (before.toldAt?.[condition] ?? 0) < QUIET_MS) return false
    news.push({ condition, count, text, isResolved: count === 0 })
    memory.toldAt[condition] = now
    return true
  }

  for (const condition of ['dead_letters', 'reconciliation'] as const) {
    const pile = observed[condition]
    if (!pile) continue
    const known = before.piles?.[condition] ?? { count: 0, newestId: '' }
    const hasGrown = pile.newestId > known.newestId || pile.count > known.count
    if (!hasGrown) memory.piles[condition] = { ...known, count: pile.count }
    else if (tell(condition, pile.count, `${PILE_TEXTS[condition]}: ${formatCount(pile.count)}.`))
      memory.piles[condition] = pile
  }

  const causes = observed.stalled ?? []
  const since = Object.fromEntries(causes.map((cause) => [cause, before.stalledSince?.[cause] ?? now]))
  const lasting = causes.filter((cause) => now - (since[cause] ?? now) >= PATIENCE_MS)
  const told = before.toldCauses ?? []
  memory.stalledSince = since
  if (lasting.some((cause) => !told.includes(cause))) {
    if (tell('stalled', lasting.length, `Work is stalled. ${lasting.join('. ')}.`))
      memory.toldCauses = lasting
  } else if (told.length > 0 && causes.length === 0 && tell('stalled', 0, 'Work is moving again.')) {
    memory.toldCauses = []
  }
  return { news, memory }
}
