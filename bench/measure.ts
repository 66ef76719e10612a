export interface Row {
  name: string
  /** Null if Waggle produced no figure. */
  waggle: number | null
  /** Null if what it is held against is absent, and then the row is not met. */
  reference: number | null
  referenceName: string
  unit: string
  target: string
  met: boolean
}

/** What every measure of one run shares. */
export interface Run {
  isQuick: boolean
  /** The `--role` list of each worker process. */
  workers: string[]
  /** Where workers write their processor profiles. */
  profileFolder: string | undefined
  /** Records figures that have no target, and shows them at once. */
  note(subject: string, figures: Record<string, unknown>): void
}

export interface Measure {
  /** For `--only` and `--skip`. */
  name: string
  take(run: Run): Promise<Row[]>
}

export interface Target {
  text: string
  holds(waggle: number, reference: number): boolean
}

export const atLeast = (times: number): Target => ({
  text: `at least ${times}x`,
  holds: (waggle, reference) => waggle >= reference * times,
})

export const atMost = (times: number): Target => ({
  text: `at most ${times}x`,
  holds: (waggle, reference) => waggle <= reference * times,
})

export function compare({ target, ...figures }: Omit<Row, 'target' | 'met'> & { target: Target }): Row {
  const { waggle, reference } = figures
  const met = waggle !== null && reference !== null && target.holds(waggle, reference)
  return { ...figures, target: target.text, met }
}
