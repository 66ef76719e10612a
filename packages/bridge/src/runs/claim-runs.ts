import type { MappingStatus } from '@waggle/db'
import { prepared } from '@waggle/db/prepared'
import { leaseIsFree } from '../processes.ts'
import { BATCH_SIZE } from '../worker.ts'

export interface ClaimedRun {
  id: string
  leaseToken: string
  tenantId: string
  appId: string
  inboxId: string
  channelId: string
  channelUuid: string
  mappingId: string
  mappingVersion: number
  mappingStatus: MappingStatus
  agent: string
  signerId: string
  /** That signer's key, if it has been revoked. */
  revokedKey: string | null
  lane: string
  turn: Date
  requester: string
  /** From the relay's roster; null if the requester is not on it. */
  requesterRole: string | null
  attempts: number
  retry: number
  step: string
  retryOfId: string | null
  parentId: string | null
  workflow: string
  workflowVersion: number | null
  /** Null for a built-in workflow. */
  latestWorkflowVersion: number | null
  hasEffects: boolean
  cancelledBy: string | null
  /** What it replies to: the mention, or for a delegate the handoff. */
  eventId: string
  rootId: string
  sealedEvent: string
  sealedHistory: string | null
}

const IS_DUE = `r.state = 'queued' AND r."availableAt" <= now()
  AND (r."cancelledBy" IS NOT NULL OR r."channelId" NOT IN (SELECT id FROM "Channel" WHERE "pausedAt" IS NOT NULL AND active))`

/** Without a bound, each claim would pass over every run that waits behind another in a flooded thread. */
const FRONT_OF_QUEUE = `coalesce((SELECT turn FROM "Run" r WHERE ${IS_DUE} AND turn < 'infinity'
  ORDER BY turn OFFSET ${2 * BATCH_SIZE} LIMIT 1), 'infinity')`

/** Takes the first runs in the queue that are next in their thread, under the mapping as it is now. */
export const claimRuns = prepared<
  [processId: string, limit: number, reach: 'turn_has_come' | 'front' | 'all'],
  ClaimedRun
>(`
  WITH next AS MATERIALIZED (
    SELECT r.id FROM "Run" r
    WHERE ${IS_DUE}
      AND r.turn <= (SELECT CASE $3::text WHEN 'all' THEN 'infinity' WHEN 'front' THEN ${FRONT_OF_QUEUE} ELSE now() + interval '1 minute' END)
      AND NOT EXISTS (
        SELECT FROM "Run" other WHERE other.lane = r.lane AND other.state IN ('queued', 'running')
          AND (other.seq < r.seq OR other.state = 'running') OFFSET 0)
    ORDER BY r.turn, r.seq LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED
  ), claimed AS (
    UPDATE "Run" r SET state = 'running', reason = NULL, "isNudged" = false, attempts = r.attempts + 1, "leaseOwner" = $1,
      "leaseToken" = gen_random_uuid(), "startedAt" = coalesce("startedAt", now()),
      "mappingVersion" = (SELECT version FROM "Mapping" WHERE id = r."mappingId")
    WHERE id = ANY (ARRAY(SELECT id FROM next)) RETURNING r.*
  )
  SELECT r.id, r."leaseToken", r."tenantId", r."appId", r."inboxId", r."channelId", c.uuid AS "channelUuid",
    r."mappingId", r."mappingVersion", (SELECT status FROM "Mapping" WHERE id = r."mappingId") AS "mappingStatus",
    r.agent, r."signerId", r.lane, r.turn, r.requester,
    (SELECT s.pubkey FROM "Signer" s JOIN "Credential" k ON k.id = s."credentialId"
     WHERE s.id = r."signerId" AND k."revokedAt" IS NOT NULL) AS "revokedKey",
    c.roster->>r.requester AS "requesterRole", r.attempts, r.retry,
    r.step, r.workflow, r."retryOfId", r."parentId", r."workflowVersion", r."hasEffects", r."cancelledBy",
    (SELECT max(version) FROM "WorkflowVersion" WHERE "tenantId" = r."tenantId" AND name = r.workflow) AS "latestWorkflowVersion",
    coalesce(brief."eventId", i."eventId") AS "eventId", coalesce(brief."eventId", i."rootId") AS "rootId",
    CASE WHEN r."briefId" IS NULL THEN i."sealedEvent" ELSE brief."sealedEvent" END AS "sealedEvent",
    CASE WHEN r."briefId" IS NULL THEN i."sealedHistory" END AS "sealedHistory"
  FROM claimed r
  CROSS JOIN LATERAL (SELECT * FROM "InboxEvent" WHERE id = r."inboxId" OFFSET 0) i
  CROSS JOIN LATERAL (SELECT uuid, roster FROM "Channel" WHERE id = r."channelId" OFFSET 0) c
  LEFT JOIN LATERAL (SELECT "eventId", "sealedEvent" FROM "OutboxPart" WHERE id = r."briefId" OFFSET 0) brief ON true
  ORDER BY r.turn, r.seq`)

export const selectCancelled = prepared<[processId: string], { id: string }>(
  `SELECT id FROM "Run" WHERE "leaseOwner" = $1 AND "cancelledBy" IS NOT NULL AND state = 'running'`,
)

/**
 * Queues again what nobody is working on: the runs of a process that stopped reporting, this process's own claims
 * whose answer it never got, parked runs whose time has come, and runs waiting for a history that no reader will fetch.
 */
export const rescueRuns = prepared<[processId: string, heldIds: string[]]>(`
  WITH unread AS (
    UPDATE "InboxEvent" SET "needsHistory" = false
    WHERE "needsHistory" AND "channelId" IN (SELECT id FROM "Channel" WHERE NOT active) RETURNING id
  ), released AS (
    UPDATE "Run" SET "availableAt" = now() WHERE "inboxId" = ANY (ARRAY(SELECT id FROM unread)) AND state = 'queued'
  ), resumed AS (
    UPDATE "Run" SET state = 'queued' WHERE id = ANY (ARRAY(
      SELECT id FROM "Run" WHERE state = 'waiting' AND "availableAt" <= now() FOR NO KEY UPDATE SKIP LOCKED))
  )
  UPDATE "Run" SET state = 'queued', "leaseOwner" = NULL, "leaseToken" = NULL WHERE id = ANY (ARRAY(
    SELECT id FROM "Run" WHERE state = 'running'
      AND CASE WHEN "leaseOwner" = $1 THEN id NOT IN (SELECT unnest($2::uuid[])) ELSE ${leaseIsFree('"leaseOwner"')} END
    FOR NO KEY UPDATE SKIP LOCKED))`)
