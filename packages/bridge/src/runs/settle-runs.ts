import type { Seal } from '@waggle/access'
import { toMessageParts } from '@waggle/buzz/message-text'
import { newId } from '@waggle/core/ids'
import { backoffMs } from '@waggle/core/loop'
import type { Database, RunState } from '@waggle/db'
import { prepared } from '@waggle/db/prepared'
import type { MappingView } from '../mappings/view.ts'
import { anchorFor, insertParts, type NewPart, newParts, publishersOf } from '../outbox/parts.ts'
import { REASONS, type ReasonCode } from '../vocabulary.ts'
import type { ClaimedRun } from './claim-runs.ts'
import { type Checkpoint, isBlank, type RunOutcome } from './job.ts'
import { lockRequests } from './lock-requests.ts'
import { insertCheckpoints } from './store-checkpoint.ts'

const MAX_ATTEMPTS = 3
const MAX_REPLY_BYTES = 1_000_000

/** What becomes of a claimed run. */
export interface Settlement {
  id: string
  leaseToken: string
  state: RunState
  reason?: ReasonCode | undefined
  logRef?: string | undefined
  workflow?: string | undefined
  workflowVersion?: number | undefined
  finalStep?: string | undefined
  checkpoint?: Checkpoint | undefined
  /** For a run that is not finished, how long until it may go on. */
  delaySeconds?: number
  refundsAttempt?: boolean
  deadLetterId?: string
  parts: NewPart[]
}

export const handBack = ({ id, leaseToken }: ClaimedRun): Settlement => ({
  id,
  leaseToken,
  state: 'queued',
  delaySeconds: 0,
  refundsAttempt: true,
  parts: [],
})

/** Every way that a run can end comes through here, and leaves with exactly one reply. */
export function settlementFor(
  seal: Seal,
  run: ClaimedRun,
  mapping: MappingView,
  given: RunOutcome,
): Settlement {
  const outcome = withAnswerChecked(given)
  const lease = {
    id: run.id,
    leaseToken: run.leaseToken,
    finalStep: given.step,
    checkpoint: given.checkpoint,
    workflowVersion: given.workflowVersion,
    workflow: mapping.agentIn(run.channelUuid, run.agent)?.workflow,
  }
  const reply = (text: string): NewPart[] => {
    // Notifying an agent would wake it, and two agents that always answer would never stop.
    const isPerson = mapping.actor(run.requester)?.kind === 'person' && run.requesterRole !== 'bot'
    return newParts(
      seal,
      { ...run, runId: run.id },
      {
        purpose: run.parentId ? 'report' : 'reply',
        texts: toMessageParts(given.footnote ? `${text}\n\n${given.footnote}` : text),
        anchor: anchorFor(run, (!run.parentId && mapping.channel(run.channelUuid)?.replies) || 'threaded'),
        notify: isPerson && !run.parentId ? [run.requester] : [],
      },
    )
  }

  if (outcome.kind === 'parked') {
    return {
      ...lease,
      state: outcome.keepsTurn ? 'queued' : 'waiting',
      reason: outcome.reason,
      delaySeconds: outcome.forSeconds,
      refundsAttempt: true,
      parts: [],
    }
  }
  if (outcome.kind !== 'failed')
    return { ...lease, state: outcome.kind, reason: outcome.reason, parts: reply(outcome.text) }

  const failure = { ...lease, reason: outcome.fault, logRef: outcome.logRef }
  if (outcome.isWorthRetrying && run.attempts < MAX_ATTEMPTS) {
    return {
      ...failure,
      state: 'queued',
      delaySeconds: backoffMs(run.attempts, 1000, 60_000) / 1000,
      parts: [],
    }
  }
  const notice = `I could not finish this. ${REASONS[outcome.fault].explanation} An operator can retry run \`${run.id}\`.`
  return { ...failure, state: 'failed', deadLetterId: newId(), parts: reply(notice) }
}

function withAnswerChecked(outcome: RunOutcome): RunOutcome {
  if (!('text' in outcome)) return outcome
  if (isBlank(outcome.text)) return { kind: 'failed', fault: 'empty_answer' }
  return Buffer.byteLength(outcome.text) > MAX_REPLY_BYTES
    ? { kind: 'failed', fault: 'answer_too_long' }
    : outcome
}

const storeSettlements = prepared<
  [settlements: string, parts: string, ids: string[]],
  { publishers: string[]; hasFreedRuns: boolean }
>(`
  WITH settled AS (
    UPDATE "Run" r SET state = CASE WHEN s.state = 'waiting' AND r."isNudged" THEN 'queued' ELSE s.state END,
      "finalStep" = s."finalStep", reason = s.reason, "logRef" = s."logRef", "leaseOwner" = NULL, "leaseToken" = NULL,
      workflow = CASE WHEN r."workflowVersion" IS NULL THEN coalesce(s.workflow, r.workflow) ELSE r.workflow END,
      "workflowVersion" = coalesce(r."workflowVersion", s."workflowVersion"),
      attempts = attempts - (s."refundsAttempt" IS TRUE)::int,
      "availableAt" = now() + make_interval(secs => CASE WHEN r."isNudged" THEN s."delaySeconds" * 0 ELSE s."delaySeconds" END),
      "finishedAt" = CASE WHEN s.state NOT IN ('queued', 'waiting') THEN now() END
    FROM json_to_recordset($1::json) s(id uuid, "leaseToken" uuid, state "RunState", reason text, "logRef" text,
      workflow text, "workflowVersion" int, "finalStep" text, "delaySeconds" float8, "refundsAttempt" bool, "deadLetterId" uuid,
      checkpoint json)
    WHERE r.id = s.id AND r."leaseToken" = s."leaseToken" AND (${lockRequests('$3::uuid[]')})
    RETURNING r.*, s."deadLetterId", s.checkpoint
  ), checkpoints AS (
    ${insertCheckpoints('settled')}
  ), replies AS (
    ${insertParts('$2', 'p."runId" IN (SELECT id FROM settled)')}
  ), speaking AS (
    SELECT "signerId" FROM replies UNION SELECT "signerId" FROM settled WHERE state = 'waiting' AND "hasEffects"
  ), dead AS (
    INSERT INTO "DeadLetter" (id, "tenantId", "appId", "inboxId", kind, "runId", "errorClass", "logRef", retries)
    SELECT "deadLetterId", "tenantId", "appId", "inboxId", 'run', id, reason, "logRef", retry FROM settled WHERE state = 'failed'
  )
  SELECT ${publishersOf('speaking')} AS publishers,
    EXISTS (SELECT FROM settled WHERE state = 'queued' OR "parentId" IS NOT NULL) OR
    EXISTS (SELECT FROM settled s, LATERAL (SELECT FROM "Run" WHERE lane = s.lane AND state = 'queued' LIMIT 1) next) AS "hasFreedRuns"`)

/** Commits each run's end with its reply. A settlement whose lease has been lost changes nothing. */
export async function settleRuns(
  db: Database,
  batch: Settlement[],
): Promise<{ publishers: string[]; hasFreedRuns: boolean }> {
  const [result] = await storeSettlements(
    db,
    JSON.stringify(batch.map(({ parts: _parts, ...settlement }) => settlement)),
    JSON.stringify(batch.flatMap(({ parts }) => parts)),
    batch.map(({ id }) => id),
  )
  return result ?? { publishers: [], hasFreedRuns: false }
}
