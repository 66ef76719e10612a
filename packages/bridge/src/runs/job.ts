import { outageOf } from '@waggle/core/outage'
import type { RunStep, Transaction } from '@waggle/db'
import type { ThreadMessage } from '../intake/thread-history.ts'
import type { MappedAgent } from '../mappings/document.ts'
import type { MappingView } from '../mappings/view.ts'
import type { ReasonCode, RunFault } from '../vocabulary.ts'
import type { Worker } from '../worker.ts'
import type { ClaimedRun } from './claim-runs.ts'

/** A run that has passed its checks, as its workflow sees it. */
export interface RunJob {
  run: ClaimedRun
  mapping: MappingView
  agent: MappedAgent
  /** Aborts when the run is cancelled or the process is stopping. */
  signal: AbortSignal
  /** The mention, or for a delegate the handoff. */
  message(): ThreadMessage
  /** The thread before the message, oldest first. A delegate gets none. */
  history(): Promise<ThreadMessage[]>
  /**
   * A transaction that holds the run's row, and rejects with `LeaseLost` if this worker no longer holds the run.
   * One that audits must say so, so that the tenant is locked first, as everywhere else.
   */
  commit<Result>(write: (tx: Transaction) => Promise<Result>, options?: { audits: boolean }): Promise<Result>
}

export class LeaseLost extends Error {
  override readonly name = 'LeaseLost'
}

export type Checkpoint = Pick<RunStep, 'key' | 'type' | 'state' | 'startedAt'> &
  Partial<Pick<RunStep, 'sealedOutput' | 'digest' | 'inputTokens' | 'outputTokens' | 'finishedAt'>> & {
    detail?: object
  }

export type RunOutcome = (
  | { kind: 'done' | 'declined' | 'escalated'; text: string; reason?: ReasonCode }
  | { kind: 'failed'; fault: RunFault; logRef?: string | undefined; isWorthRetrying?: boolean }
  /** Goes on at that time or when it is resumed, at no cost in attempts. Its thread goes on too, unless it keeps its turn. */
  | { kind: 'parked'; reason: ReasonCode; forSeconds: number; keepsTurn?: boolean }
) & {
  /** The step that ended it. */
  step?: string | undefined
  /** The version that ran, which no checkpoint has recorded if the workflow only replies. */
  workflowVersion?: number
  /** That of its last step, to be committed with the outcome. */
  checkpoint?: Checkpoint | undefined
  /** Follows the reply, whatever the workflow or its model wrote. */
  footnote?: string
}

export interface Executor {
  execute(job: RunJob): Promise<RunOutcome>
  /** What a reply must say of the run's actions and handoffs, when the run ends without its workflow being asked. */
  footnote(run: ClaimedRun): Promise<string>
}

export function unexpectedFailure(
  { log }: Worker,
  { run, signal }: Pick<RunJob, 'run' | 'signal'>,
  error: unknown,
): RunOutcome {
  if (outageOf(error))
    return { kind: 'parked', reason: 'database_unavailable', forSeconds: 2, keepsTurn: true }
  // In these cases the outcome is never committed, and nothing has gone wrong with the run.
  const isInterruption = signal.aborted || error instanceof LeaseLost
  const logRef = isInterruption ? undefined : log.failure('a run failed', error, { run: run.id })
  return { kind: 'failed', fault: 'internal_error', logRef, isWorthRetrying: true }
}

/** Whether a reader would see nothing of it. */
export const isBlank = (text: string): boolean => !/[^\s\p{Cc}\p{Cf}]/u.test(text)
