import { newId } from '@waggle/core/ids'
import { prepared } from '@waggle/db/prepared'
import type { Worker } from '../worker.ts'
import type { DeliveryResult } from './deliver.ts'
import type { DuePart } from './due-parts.ts'

export interface Delivered {
  part: DuePart
  /** The event that the result is about. A row that has since had another is left alone. */
  eventId: string | null
  result: DeliveryResult
}

const storeResults = prepared<[results: string, processId: string], { hasMore: boolean; hasRuns: boolean }>(`
  WITH recorded AS (
    UPDATE "OutboxPart" p SET
      state = CASE WHEN r.kind IN ('published', 'undeliverable') THEN r.kind::"OutboxState" ELSE 'pending' END,
      "finishedAt" = CASE WHEN r.kind IN ('published', 'undeliverable') THEN now() END,
      reason = r.reason, attempts = attempts + (r."costsAttempt" IS TRUE)::int,
      "availableAt" = now() + make_interval(secs => coalesce(r.seconds, 0)),
      "eventId" = CASE WHEN r.kind <> 'sign_again' THEN p."eventId" END,
      "sealedEvent" = CASE WHEN r.kind <> 'sign_again' THEN p."sealedEvent" END,
      "rootId" = CASE WHEN r.kind = 'sign_again' THEN r.anchor->>'root' ELSE p."rootId" END,
      "parentId" = CASE WHEN r.kind = 'sign_again' THEN r.anchor->>'parent' ELSE p."parentId" END,
      "signerId" = coalesce((SELECT id FROM "Signer" WHERE community = r.community AND pubkey = r.pubkey), p."signerId")
    FROM json_to_recordset($1::json) r(id uuid, "eventId" text, kind text, reason text, seconds float8, "costsAttempt" bool,
      anchor json, community text, pubkey text, "deadLetterId" uuid, "logRef" text)
    WHERE p.id = r.id AND p."finishedAt" IS NULL AND p."eventId" IS NOT DISTINCT FROM r."eventId"
      AND p."signerId" IN (SELECT id FROM "Signer" WHERE "leaseOwner" = $2)
    RETURNING p.id, p."tenantId", p."appId", p."inboxId", p."runId", p."messageId", p.lane, p.seq, p.purpose, p.state,
      p.reason, p.retries, r."deadLetterId", r."logRef"
  ), abandoned AS (
    UPDATE "OutboxPart" p SET state = 'undeliverable', reason = 'earlier_part_failed', "finishedAt" = now()
    FROM recorded r
    WHERE r.state = 'undeliverable' AND p.lane = r.lane AND p.seq > r.seq AND p."messageId" = r."messageId"
  ), briefed AS (
    UPDATE "Run" SET "availableAt" = now() WHERE "availableAt" IS NULL AND state = 'queued'
      AND "briefId" = ANY (ARRAY(SELECT id FROM recorded WHERE state = 'published' AND purpose = 'handoff'))
    RETURNING 1
  ), dead AS (
    INSERT INTO "DeadLetter" (id, "tenantId", "appId", "inboxId", kind, "runId", "messageId", "errorClass", "logRef", retries)
    SELECT "deadLetterId", "tenantId", "appId", "inboxId", 'delivery', "runId", "messageId", reason, "logRef", retries
    FROM recorded WHERE state = 'undeliverable' AND purpose <> 'refusal'
  )
  SELECT EXISTS (
    SELECT FROM recorded r WHERE r.state = 'pending'
      OR EXISTS (SELECT FROM "OutboxPart" WHERE lane = r.lane AND state = 'pending' AND seq > r.seq OFFSET 0)
  ) AS "hasMore", EXISTS (SELECT FROM briefed) AS "hasRuns"`)

/** Returns whether any of these threads has more to send. */
export async function recordDeliveries(
  { db, log, processId, wakeRunner }: Worker,
  batch: Delivered[],
): Promise<boolean> {
  const rows = batch.map(({ part: { id, community }, eventId, result }) => {
    if (result.kind !== 'undeliverable') return { id, community, eventId, ...result }
    const { kind, reason, error } = result
    const logRef = error ? log.failure('a message is undeliverable', error, { part: id, reason }) : undefined
    return { id, eventId, kind, reason, logRef, deadLetterId: newId() }
  })
  const [recorded] = await storeResults(db, JSON.stringify(rows), processId)
  if (recorded?.hasRuns) wakeRunner()
  return recorded?.hasMore ?? false
}
