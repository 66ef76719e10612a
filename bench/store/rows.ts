import { atMost, compare, type Row } from '../measure.ts'

/** For a target of "about" so many milliseconds, which is taken to allow a fifth more. */
export const againstBudget = (name: string, ms: number, budgetMs: number): Row =>
  compare({ name, waggle: ms, reference: budgetMs, referenceName: 'budget', unit: 'ms', target: atMost(1.2) })
