import type pg from 'pg'

const idAt = (salt: string): string =>
  `(lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0') || '7${salt}8' || left(md5(n || c.id::text), 15))::uuid`

/**
 * Writes made-up history for a tenant's channels, spread evenly over a span that ends now. Of each hundred events two are
 * denied and one fails. A reply takes 20 to 218 ms, or ten times as long for one event in ten.
 */
export const addHistory = (
  db: { pool: Pick<pg.ClientBase, 'query'> },
  events: number,
  span: string,
  tenantId: string | null = null,
): Promise<unknown> =>
  db.pool.query(
    `WITH channels AS (
      SELECT *, row_number() OVER (ORDER BY id) - 1 AS place, count(*) OVER () AS total FROM "Channel"
      WHERE $3::uuid IS NULL OR "tenantId" = $3
    ), made AS MATERIALIZED (
      SELECT c."tenantId", c."appId", c.id AS "channelId", c."mappingId", c.community, at, n % 50 = 7 AS "isDenied",
        n % 100 = 1 AS "isFailed", ${idAt('000')} AS id, ${idAt('001')} AS "runId", ${idAt('002')} AS "partId",
        encode(sha256((n || c.id::text)::bytea), 'hex') AS "eventId",
        at + interval '1 ms' * (20 + n * 37 % 100 * 2) * CASE WHEN n % 10 = 3 THEN 10 ELSE 1 END AS "repliedAt"
      FROM generate_series(1, $1::int) n JOIN channels c ON c.place = n % c.total,
        date_trunc('milliseconds', now() - interval '5 s' - $2::interval * (1 - n::float8 / $1)) at ORDER BY n
    ), inbox AS (
      INSERT INTO "InboxEvent" (id, "tenantId", "appId", "channelId", community, "eventId", "mappingVersion", kind, source,
        author, subject, stamp, "rootId", state, reason, "receivedAt")
      SELECT id, "tenantId", "appId", "channelId", community, "eventId", 1, 'mention', 'live', reverse("eventId"),
        CASE WHEN NOT "isDenied" THEN 'lead' END, floor(extract(epoch FROM at)), "eventId",
        CASE WHEN "isDenied" THEN 'denied' ELSE 'admitted' END::"InboxState", CASE WHEN "isDenied" THEN 'actor_unmapped' END, at FROM made
    ), runs AS (
      INSERT INTO "Run" (id, "tenantId", "appId", "inboxId", "channelId", "mappingId", "mappingVersion", agent, workflow,
        "signerId", lane, requester, state, reason, attempts, "createdAt", "startedAt", "finishedAt")
      SELECT "runId", "tenantId", "appId", id, "channelId", "mappingId", 1, 'assistant', 'ping', id, id, reverse("eventId"),
        CASE WHEN "isFailed" THEN 'failed' ELSE 'done' END::"RunState", CASE WHEN "isFailed" THEN 'model_unavailable' END, 1,
        at, at + interval '3 ms', "repliedAt" - interval '6 ms' FROM made WHERE NOT "isDenied"
    ), parts AS (
      INSERT INTO "OutboxPart" (id, "tenantId", "appId", "inboxId", "runId", "channelId", "signerId", agent, lane, purpose,
        "messageId", part, parts, "eventId", state, "createdAt", "finishedAt")
      SELECT "partId", "tenantId", "appId", id, "runId", "channelId", id, 'assistant', id, 'reply', "partId", 1, 1,
        reverse("eventId"), 'published', "repliedAt" - interval '6 ms', "repliedAt" FROM made WHERE NOT "isDenied"
    )
    INSERT INTO "DeadLetter" (id, "tenantId", "appId", "inboxId", kind, "runId", "errorClass", retries, "createdAt")
    SELECT "partId", "tenantId", "appId", id, 'run', "runId", 'model_unavailable', 0, "repliedAt" FROM made WHERE "isFailed"`,
    [events, span, tenantId],
  )
