// Safe for the browser.

export const CONDITIONS = {
  dead_letters: 'Dead letters',
  stalled: 'Stalled work',
  reconciliation: 'Actions to reconcile',
}
export type Condition = keyof typeof CONDITIONS
export const CONDITION_NAMES = Object.keys(CONDITIONS) as Condition[]
