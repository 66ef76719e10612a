import { anchorOf, type VerifiedEvent } from '@waggle/buzz'
import { newId } from '@waggle/core/ids'
import { statement } from '@waggle/db'
import { z } from 'zod'
import { mentionedKeys } from '../admission/addressing.ts'
import type { ChannelState } from '../admission/channel-state.ts'
import { DECIDE } from '../mappings/document.ts'
import { REPLY_MARKER } from '../outbox/parts.ts'
import type { Worker } from '../worker.ts'

const count = z
  .string()
  .regex(/^\d{1,6}$/)
  .transform(Number)
const markerSchema = z.tuple([
  z.literal(REPLY_MARKER),
  z.hex().length(64),
  count,
  z.string(),
  z
    .string()
    .transform((text) => text.split('/'))
    .pipe(z.tuple([count, count])),
  z.uuid(),
])

export interface OwnEvent {
  event: VerifiedEvent
  signerId: string
  mentionId: string
  retry: number
  purpose: string
  part: number
  parts: number
  messageId: string
}

/** Anyone can write the tag, so it counts only under one of our keys. */
export function readOwnEvent({ signers }: ChannelState, event: VerifiedEvent): OwnEvent | null {
  const signerId = signers.find(({ pubkey }) => pubkey === event.pubkey)?.id
  const marker = markerSchema.safeParse(event.tags.find(([name]) => name === REPLY_MARKER)).data
  if (!signerId || !marker) return null
  const [, mentionId, retry, purpose, [part, parts], messageId] = marker
  return { event, signerId, mentionId, retry, purpose, part, parts, messageId }
}

type Params = [events: string, channelId: string]

// An agent's name is looked for among the runs too, since its key may have been rotated.
const FOUND = `found AS (
  SELECT e.*, i.id AS "inboxId", i."tenantId", i."appId", i."channelId",
    coalesce(e.mapped, (SELECT agent FROM "Run" WHERE "inboxId" = i.id AND "signerId" = e."signerId" LIMIT 1), '') AS agent
  FROM json_to_recordset($1::json) e(id uuid, "spareId" uuid, "signerId" uuid, mapped text, "mentionId" text, retry int, purpose text,
    part int, parts int, "messageId" uuid, "eventId" text, stamp float8, "rootId" text, "parentId" text, notify text[],
    "sealedText" text, "sealedEvent" text)
  JOIN "Channel" c ON c.id = $2::uuid
  JOIN "InboxEvent" i ON (i."tenantId", i.community, i."eventId", i."channelId") = (c."tenantId", c.community, e."mentionId", c.id)
)`
const UNKNOWN = `unknown AS (
  SELECT * FROM found f
  WHERE NOT EXISTS (SELECT FROM "OutboxPart" WHERE "inboxId" = f."inboxId" AND "messageId" = f."messageId" AND part = f.part)
)`
const RETRIED = `state = 'retried', "closedAt" = now(), "closedBy" = 'a restore', "closedReason" = 'It was retried after the backup.'`

/** A part that the backup holds gets the event that went out. The publisher then finds it sent, and goes on to the next. */
const attachEvents = statement<Params>(`
  WITH ${FOUND}, unsent AS (
    SELECT p.id, f."inboxId", f."messageId", f."eventId", f.stamp, f."sealedEvent", f."signerId" FROM found f
    JOIN "OutboxPart" p USING ("inboxId", "messageId", part) WHERE p.state <> 'published'
  ), closed AS (
    UPDATE "DeadLetter" d SET ${RETRIED} FROM unsent u
    WHERE (d."inboxId", d."messageId") = (u."inboxId", u."messageId") AND d.state = 'open'
  )
  UPDATE "OutboxPart" p SET state = 'pending', reason = NULL, attempts = 0, "finishedAt" = NULL, "availableAt" = now(),
    "eventId" = coalesce(u."eventId", p."eventId"), stamp = coalesce(u.stamp, p.stamp),
    "sealedEvent" = coalesce(u."sealedEvent", p."sealedEvent"), "signerId" = coalesce(u."signerId", p."signerId")
  FROM "OutboxPart" sibling LEFT JOIN unsent u USING (id)
  WHERE p.id = sibling.id AND p.state <> 'published'
    AND (sibling."inboxId", sibling."messageId") IN (SELECT "inboxId", "messageId" FROM unsent)`)

const RUN_COLUMNS = `"tenantId", "appId", "inboxId", "channelId", "mappingId", "mappingVersion", agent, workflow, "signerId", lane, requester`

/** Makes room for final replies that the backup lacks: the run of a later retry, and no unsent reply in their place. */
const prepareRuns = statement<Params>(`
  WITH ${FOUND}, ${UNKNOWN}, replies AS (
    SELECT DISTINCT ON ("inboxId", agent, retry) * FROM unknown WHERE purpose = 'reply'
  ), displaced AS (
    DELETE FROM "OutboxPart" p USING replies f, "Run" r
    WHERE (r."inboxId", r.agent, r.step, r.retry) = (f."inboxId", f.agent, '', f.retry)
      AND p."inboxId" = r."inboxId" AND p."runId" = r.id AND p.purpose = 'reply' AND p."eventId" IS NULL
  ), closed AS (
    UPDATE "DeadLetter" d SET ${RETRIED} FROM replies f, "Run" r
    WHERE (r."inboxId", r.agent, r.step) = (f."inboxId", f.agent, '') AND r.retry < f.retry
      AND d."inboxId" = r."inboxId" AND d."runId" = r.id AND d.kind = 'run' AND d.state = 'open'
  )
  INSERT INTO "Run" (id, retry, "availableAt", "retryOfId", ${RUN_COLUMNS})
  SELECT f."spareId", f.retry, now(), earlier.* FROM replies f, LATERAL (
    SELECT id, ${RUN_COLUMNS} FROM "Run"
    WHERE ("inboxId", agent, step) = (f."inboxId", f.agent, '') AND retry < f.retry ORDER BY retry DESC LIMIT 1) earlier
  ON CONFLICT DO NOTHING`)

/** A request or handoff also gets a closed ask, so that an answer to it is not taken for a new mention. */
const insertParts = statement<[...Params, right: string]>(`
  WITH ${FOUND}, ${UNKNOWN}, parts AS (
    INSERT INTO "OutboxPart" (id, "tenantId", "appId", "inboxId", "runId", "channelId", "signerId", agent, lane, purpose, "messageId",
      part, parts, "rootId", "parentId", notify, "sealedText", "sealedEvent", "eventId", stamp, state, reason, "finishedAt")
    SELECT f.id, "tenantId", "appId", "inboxId", r.id, "channelId", "signerId", agent, coalesce(r.lane, ''), purpose, "messageId",
      part, parts, "rootId", "parentId", notify, "sealedText", "sealedEvent", "eventId", stamp, 'published', 'recovered', now()
    FROM unknown f LEFT JOIN LATERAL (
      SELECT id, lane FROM "Run" WHERE "inboxId" = f."inboxId" AND CASE f.purpose
        WHEN 'refusal' THEN false
        WHEN 'reply' THEN (agent, step, retry) = (f.agent, '', f.retry)
        WHEN 'report' THEN "briefId" = (SELECT id FROM "OutboxPart" WHERE "eventId" = f."parentId")
        ELSE true END
      ORDER BY agent = f.agent DESC, seq DESC LIMIT 1) r ON true
    ORDER BY stamp, part ON CONFLICT DO NOTHING RETURNING *
  )
  INSERT INTO "Ask" (id, "tenantId", "appId", "inboxId", "runId", key, kind, "messageId", rights, "delegateKey", state, "expiresAt", "closedAt")
  SELECT id, "tenantId", "appId", "inboxId", "runId", 'recovered/' || id, purpose::"AskKind", id, ARRAY[$3::text],
    CASE WHEN purpose = 'handoff' THEN notify[1] END, 'cancelled', now(), now()
  FROM parts WHERE purpose IN ('approval', 'handoff') AND "runId" IS NOT NULL`)

/** Records events that we sent after the backup. Those whose mention has since been deleted are left out. */
export async function adopt({ db, seal }: Worker, channel: ChannelState, batch: OwnEvent[]): Promise<void> {
  const rows = batch.map(({ event, ...marker }) => ({
    ...marker,
    id: marker.part === 1 ? marker.messageId : newId(),
    spareId: newId(),
    mapped: channel.rules.agents.find(({ pubkey }) => pubkey === event.pubkey)?.name,
    eventId: event.id,
    stamp: event.created_at,
    rootId: anchorOf(event)?.root,
    parentId: anchorOf(event)?.parent,
    notify: mentionedKeys(event),
    sealedText: seal(event.content),
    sealedEvent: seal(JSON.stringify(event)),
  }))
  const params: Params = [JSON.stringify(rows), channel.id]
  await db.prisma.$transaction(async (tx) => {
    await attachEvents(tx, ...params)
    await prepareRuns(tx, ...params)
    await insertParts(tx, ...params, DECIDE)
  })
}
