import { currentSealer, lockTenant } from '@waggle/access'
import { newId } from '@waggle/core/ids'
import { type Database, type Run, statement, type Transaction } from '@waggle/db'
import { anchorFor, type Destination, newParts } from '../outbox/parts.ts'
import { REASONS } from '../vocabulary.ts'

type Tenant = [tenantId: string]

const END_TIMEOUT_MS = 600_000
const UNFINISHED = `state IN ('queued', 'running', 'waiting')`

/** A write that was denied was never sent. Any other stays in doubt, and its request is withdrawn. */
const settleRequests = statement<Tenant>(`
  WITH doubted AS (
    SELECT a.id, a."runId", k.id AS "askId", k.answer, i.subject FROM "Action" a
    JOIN "Ask" k ON k.id = a."askId" LEFT JOIN "InboxEvent" i ON i.id = k."answerInboxId"
    WHERE a."tenantId" = $1::uuid AND a.state = 'reconciliation_required' AND a.reason = 'maybe_sent'
  ), denied AS (
    UPDATE "Action" a SET state = 'refused', reason = 'approval_denied', "decidedBy" = d.subject, "dispatchedAt" = NULL, "finishedAt" = now()
    FROM doubted d WHERE a.id = d.id AND d.answer = 'denied'
  ), approved AS (
    UPDATE "Action" a SET "decidedBy" = d.subject FROM doubted d WHERE a.id = d.id AND d.answer = 'approved'
  )
  UPDATE "Ask" SET state = 'cancelled', "closedAt" = now() WHERE id IN (SELECT "askId" FROM doubted) AND state = 'open'`)

const wakeRequesters = statement<Tenant>(`
  SELECT resume_run(r.id)::text FROM "Run" r WHERE "tenantId" = $1::uuid AND state = 'waiting'
    AND EXISTS (SELECT FROM "Action" WHERE "runId" = r.id AND reason = 'maybe_sent')`)

type Stopped = Omit<Destination, 'runId'> &
  Pick<Run, 'id' | 'retry'> & { hasReply: boolean; eventId: string; rootId: string }

/**
 * Ends each run that has answered, with its delegates. One whose reply stops halfway, or whose handoffs went further than
 * the backup knows, cannot go on without repeating itself: it is ended too, and returned.
 */
const endRuns = statement<Tenant, Stopped>(`
  WITH RECURSIVE judged AS (
    SELECT r.id, r."inboxId", sent.parts > 0 AS "hasReply", sent.parts < sent.wanted OR sent.parts = 0 AS "isCut"
    FROM "Run" r, LATERAL (
      SELECT count(*) FILTER (WHERE "runId" = r.id AND purpose = 'reply') AS parts,
        max(parts) FILTER (WHERE "runId" = r.id AND purpose = 'reply') AS wanted,
        bool_or(purpose IN ('handoff', 'report')) AS "hasChainMoved"
      FROM "OutboxPart" WHERE "inboxId" = r."inboxId" AND reason = 'recovered') sent
    WHERE r."tenantId" = $1::uuid AND r.${UNFINISHED} AND r."parentId" IS NULL
      AND (sent.parts > 0 OR sent."hasChainMoved" AND EXISTS (SELECT FROM "Ask" WHERE "runId" = r.id AND kind = 'handoff'))
  ), tree AS (
    SELECT * FROM judged
    UNION SELECT r.id, r."inboxId", t."hasReply", t."isCut" FROM "Run" r JOIN tree t ON r."inboxId" = t."inboxId" AND r."parentId" = t.id
  ), ended AS (
    UPDATE "Run" r SET state = (CASE WHEN t."isCut" THEN 'failed' ELSE 'done' END)::"RunState", "finishedAt" = now(),
      reason = CASE WHEN t."isCut" THEN 'cut_by_restore' ELSE 'recovered' END, "leaseOwner" = NULL, "leaseToken" = NULL
    FROM tree t WHERE r.id = t.id AND r."finishedAt" IS NULL RETURNING r.*, t."isCut", t."hasReply"
  ), unasked AS (
    UPDATE "Action" SET state = 'refused', reason = 'cancelled', "finishedAt" = now()
    WHERE "runId" IN (SELECT id FROM ended) AND state = 'pending'
  )
  SELECT e.id::text, e."tenantId"::text, e."appId"::text, e."inboxId"::text, e."channelId"::text, e."signerId"::text, e.agent, e.lane, e.turn,
    e.retry, e."hasReply", i."eventId", i."rootId"
  FROM ended e JOIN "InboxEvent" i ON i.id = e."inboxId" WHERE e."isCut" AND e."parentId" IS NULL`)

/** Requests that have been withdrawn, and refusals of what was answered or can no longer be decided. */
const dropNeedless = statement<Tenant>(`
  UPDATE "OutboxPart" p SET state = 'undeliverable', reason = 'cancelled', "finishedAt" = now()
  WHERE "tenantId" = $1::uuid AND state = 'pending' AND "eventId" IS NULL AND CASE purpose
    WHEN 'refusal' THEN EXISTS (SELECT FROM "OutboxPart" WHERE "inboxId" = p."inboxId" AND reason = 'recovered')
      OR (SELECT kind FROM "InboxEvent" WHERE id = p."inboxId") <> 'mention'
    ELSE EXISTS (SELECT FROM "Ask" WHERE "messageId" = p.id AND state = 'cancelled') END`)

// Alerts, and replies to mentions that have been deleted, bear our keys and have no row. They are nobody else's.
const liftHold = statement<Tenant>(`
  WITH resumed AS (
    UPDATE "Restore" SET "resumedAt" = clock_timestamp(), "leaseOwner" = NULL, fault = NULL WHERE "tenantId" = $1::uuid
    RETURNING "restoredAt"
  ), unpaused AS (
    UPDATE "Channel" SET "pausedAt" = NULL WHERE "tenantId" = $1::uuid AND "pausedAt" = (SELECT * FROM resumed)
  ), excused AS (
    UPDATE "Signer" SET "foreignClearedAt" = now() WHERE "tenantId" = $1::uuid
  )
  DELETE FROM "Process" WHERE id = $1::uuid`)

/** Draws the conclusions from what the relay has shown, and lets the tenant go on: both or neither. */
export async function endRestore({ prisma }: Database, tenantId: string): Promise<void> {
  const end = async (tx: Transaction): Promise<void> => {
    await lockTenant(tx, tenantId)
    if (!(await tx.restore.findFirst({ where: { tenantId, resumedAt: null } }))) return
    await settleRequests(tx, tenantId)
    await wakeRequesters(tx, tenantId)
    for (const run of await endRuns(tx, tenantId)) await leaveToOperator(tx, run)
    await dropNeedless(tx, tenantId)
    await liftHold(tx, tenantId)
  }
  await prisma.$transaction(end, { timeout: END_TIMEOUT_MS })
}

async function leaveToOperator(tx: Transaction, run: Stopped): Promise<void> {
  const { id: runId, tenantId, appId, inboxId, retry: retries } = run
  await tx.deadLetter.create({
    data: {
      id: newId(),
      tenantId,
      appId,
      inboxId,
      runId,
      retries,
      kind: 'run',
      errorClass: 'cut_by_restore',
    },
  })
  if (run.hasReply) return
  const text = `I could not finish this. ${REASONS.cut_by_restore.explanation} An operator can retry run \`${runId}\`.`
  const data = newParts(
    await currentSealer(tx, 'message'),
    { ...run, runId },
    { purpose: 'reply', texts: [text], anchor: anchorFor(run, 'threaded'), notify: [] },
  )
  await tx.outboxPart.createMany({ data })
}
