import { atMost, compare, type Row } from '../measure.ts'

/** For a target of "about" so many milliseconds, which is taken to allow a fifth more. */
export const againstBudget = (name: string, ms: number, budgetMs: number): Row =>
  compare({ name, waggle: ms, reference: budgetMs, referenceName: 'budget', unit: 'ms', target: atMost(1.2) })

export interface Timed {
  name: string
  small: number
  large: number
}

export const worst = (timed: Timed[], by: (each: Timed) => number): Timed =>
  timed.reduce((a, b) => (by(b) > by(a) ? b : a))

export function slowestRow(what: string, timed: Timed[], budgetMs: number): Row {
  const { name, large } = worst(timed, ({ large }) => large)
  return againstBudget(`Slowest ${what}: ${name}`, large, budgetMs)
}

export function growthRow(what: string, timed: Timed[], referenceName: string, times: number): Row {
  const { name, small, large } = worst(timed, ({ small, large }) => large / small)
  return compare({
    name: `Worst growth of ${timed.length} ${what}: ${name}`,
    waggle: large,
    reference: small,
    referenceName,
    unit: 'ms',
    target: atMost(times),
  })
}
