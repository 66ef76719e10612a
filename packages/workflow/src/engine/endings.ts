import type { ReasonCode, RunFault, RunOutcome } from '@waggle/bridge'

/** Unwinds the steps, whether the run is finished, has failed or must wait. A run that waits is later replayed from its checkpoints. */
// Not an `Error`: every run ends with one, and nobody reads its stack.
export class RunEnded {
  constructor(readonly outcome: RunOutcome) {}
}

export const end = (kind: 'done' | 'declined' | 'escalated', text: string, reason?: ReasonCode): RunEnded =>
  new RunEnded({ kind, text, reason })

export const fail = (fault: RunFault, logRef?: string, isWorthRetrying = false): RunEnded =>
  new RunEnded({ kind: 'failed', fault, logRef, isWorthRetrying })

export const waitFor = (reason: ReasonCode, forSeconds: number): RunEnded =>
  new RunEnded({ kind: 'parked', reason, forSeconds })

/** Of several endings, anything that ends the run comes first, and otherwise the shortest wait. */
export function mostPressing(errors: unknown[]): unknown {
  const waitOf = (error: unknown): number =>
    error instanceof RunEnded && error.outcome.kind === 'parked' ? error.outcome.forSeconds : -1
  return errors.toSorted((a, b) => waitOf(a) - waitOf(b))[0]
}

/** Lets all of them get as far as they can, before it throws what any of them threw. */
export async function together<Result>(tasks: Promise<Result>[]): Promise<Result[]> {
  const results = await Promise.allSettled(tasks)
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []))
  if (errors.length > 0) throw mostPressing(errors)
  return Promise.all(tasks)
}
