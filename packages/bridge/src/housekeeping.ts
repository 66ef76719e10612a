import { COMMIT_WINDOW_SECONDS } from '@waggle/buzz'
import { purgeRestrictedLog } from '@waggle/core/log'
import { retentionCutOff } from '@waggle/core/settings'
import { statement } from '@waggle/db'
import { AGENT_LIMIT_NOTICE } from './admission/rows.ts'
import type { Worker } from './worker.ts'

export const PURGE_BATCH = 5000

/** An unfinished run may yet read any text of its request: the mention, a handoff, a report or a decision. */
const purgeText = statement<[before: Date], { purged: number }>(`
  WITH inbox AS (
    UPDATE "InboxEvent" SET "sealedEvent" = NULL, "sealedHistory" = NULL WHERE id IN (
      SELECT id FROM "InboxEvent" i WHERE "sealedEvent" IS NOT NULL AND "receivedAt" < $1
        AND NOT EXISTS (SELECT FROM "Run" r WHERE r."inboxId" = i.id AND r."finishedAt" IS NULL)
        AND id NOT IN (
          SELECT a."answerInboxId" FROM "Run" r JOIN "Ask" a ON a."runId" = r.id
          WHERE r.state IN ('queued', 'running', 'waiting') AND a."answerInboxId" IS NOT NULL)
      LIMIT ${PURGE_BATCH} FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING 1
  ), outbox AS (
    UPDATE "OutboxPart" SET "sealedText" = NULL, "sealedEvent" = NULL WHERE id IN (
      SELECT id FROM "OutboxPart" p WHERE "sealedText" IS NOT NULL AND state <> 'pending' AND "finishedAt" < $1
        AND NOT EXISTS (SELECT FROM "Run" r WHERE r."inboxId" = p."inboxId" AND r."finishedAt" IS NULL)
      LIMIT ${PURGE_BATCH} FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING 1
  )
  SELECT ((SELECT count(*) FROM inbox) + (SELECT count(*) FROM outbox))::int AS purged`)

/** Enough to see who is being denied and why. */
const DENIALS_KEPT_PER_CHANNEL = 10_000

// Those of the most often denied authors go first. A row stays while a pass can still meet its event and judge it anew.
const eraseSurplusDenials = statement<[kept: number], { purged: number }>(`
  WITH surplus AS MATERIALIZED (
    SELECT d.id FROM "Channel" c, LATERAL (
      SELECT id, stamp FROM "InboxEvent"
      WHERE "channelId" = c.id AND state IN ('denied', 'ignored') AND (kind IN ('mention', 'edit') OR subject IS NULL)
      ORDER BY row_number() OVER (PARTITION BY author ORDER BY id DESC), id DESC OFFSET $1) d
    WHERE c.active AND d.stamp < c.cursor - ${2 * COMMIT_WINDOW_SECONDS}
      AND NOT EXISTS (SELECT FROM "OutboxPart" WHERE "inboxId" = d.id AND stamp >= c.cursor - ${2 * COMMIT_WINDOW_SECONDS})
      AND EXISTS (SELECT FROM "InboxEvent" WHERE "channelId" = c.id AND state IN ('denied', 'ignored') OFFSET $1)
    LIMIT ${10 * PURGE_BATCH}
  ), notices AS (
    DELETE FROM "OutboxPart" WHERE "inboxId" = ANY (ARRAY(SELECT id FROM surplus))
  ), erased AS (
    DELETE FROM "InboxEvent" WHERE id = ANY (ARRAY(SELECT id FROM surplus)) RETURNING "channelId", stamp
  ), marked AS (
    UPDATE "Channel" c SET "forgottenUntil" = greatest("forgottenUntil", e.stamp)
    FROM (SELECT "channelId", max(stamp) AS stamp FROM erased GROUP BY 1) e WHERE c.id = e."channelId"
  ), expired AS (
    DELETE FROM "RefusalNotice" WHERE "sentAt" < now() - interval '1 hour' AND pubkey <> '${AGENT_LIMIT_NOTICE}'
  )
  SELECT count(*)::int AS purged FROM erased`)

/** Anyone who can post in a channel can be denied in it, so without this they could fill the disk. */
export async function purgeSurplusDenials(
  { db }: Pick<Worker, 'db'>,
  kept = DENIALS_KEPT_PER_CHANNEL,
): Promise<void> {
  await inBatches(() => eraseSurplusDenials(db, kept))
}

/** Repeats a purge for as long as it finds a full batch. */
export async function inBatches(purge: () => Promise<{ purged: number }[]>): Promise<void> {
  while (((await purge())[0]?.purged ?? 0) >= PURGE_BATCH);
}

const dropExpired = statement<[], { id: string }>(`
  WITH requests AS (DELETE FROM "RelayRequest" WHERE "expiresAt" < now() - interval '1 hour')
  DELETE FROM "Process" WHERE "aliveUntil" < now() - interval '1 hour' RETURNING id`)

/** Erases text that has outlived its retention. The rows stay, so an old event is still known as answered. */
export async function purgeExpiredText({ db, settings }: Pick<Worker, 'db' | 'settings'>): Promise<void> {
  const before = retentionCutOff(settings)
  await inBatches(() => purgeText(db, before))
  await purgeRestrictedLog(settings, before)
}

/** Returns the ids of the processes that it forgot. */
export async function forgetDeadProcesses({ db }: Pick<Worker, 'db'>): Promise<string[]> {
  return (await dropExpired(db)).map(({ id }) => id)
}
