/** By nearest rank, so always a value that was seen. Null for no values. */
export function percentile(values: readonly number[], percent: number): number | null {
  const sorted = values.toSorted((a, b) => a - b)
  return sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? null
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)
