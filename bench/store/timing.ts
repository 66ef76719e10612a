import { percentile } from '../statistics.ts'

export type Action = () => Promise<unknown>

export async function millisecondsOf(action: Action): Promise<number> {
  const startedAt = performance.now()
  await action()
  return performance.now() - startedAt
}

/** Each action's median time, after a round to warm up. They take turns, so that a busy moment slows them alike. */
export async function medians<Name extends string>(
  rounds: number,
  actions: Record<Name, Action>,
): Promise<Record<Name, number>> {
  const timed = Object.entries<Action>(actions).map(([name, action]) => ({
    name,
    action,
    times: [] as number[],
  }))
  for (let round = 0; round <= rounds; round++)
    for (const { action, times } of timed) times.push(await millisecondsOf(action))
  const entries = timed.map(({ name, times }) => [name, percentile(times.slice(1), 50)])
  return Object.fromEntries(entries)
}
