import { ACTION_STOPS } from './reasons/actions.ts'
import { DENIALS, IGNORED } from './reasons/admission.ts'
import { OPERATIONS } from './reasons/operations.ts'
import { OTHERS } from './reasons/others.ts'
import { RELAY_FAULTS } from './reasons/relay.ts'
import { RUN_FAULTS } from './reasons/runs.ts'

export type { Reason } from './reasons/reason.ts'

export const REASONS = {
  ...DENIALS,
  ...IGNORED,
  ...RUN_FAULTS,
  ...RELAY_FAULTS,
  ...ACTION_STOPS,
  ...OTHERS,
  ...OPERATIONS,
}

export type Denial = keyof typeof DENIALS
export type IgnoredReason = keyof typeof IGNORED
export type RunFault = keyof typeof RUN_FAULTS
export type ActionStop = keyof typeof ACTION_STOPS
export type ReasonCode = keyof typeof REASONS

/** How often one run or one delivery can be retried by hand. */
export const MAX_RETRIES = 5
/** How many dead letters can be retried or dismissed at once. */
export const MAX_SELECTION = 50

export const WORKER_ROLES = ['intake', 'runner', 'publisher', 'canvas'] as const
export type WorkerRole = (typeof WORKER_ROLES)[number]
