import type { Seal } from '@waggle/access'
import type { VerifiedEvent } from '@waggle/buzz'
import { type Database, statement, type Transaction } from '@waggle/db'
import { prepared } from '@waggle/db/prepared'
import { lockAskIfOpen, recordAnswer } from '../asks/answer-ask.ts'
import { insertParts, publishersOf } from '../outbox/parts.ts'
import { type Addressed, isFromAgent } from './addressing.ts'
import { AGENT_LIMIT_NOTICE, rowsFor } from './rows.ts'
import type { Verdict } from './verdict.ts'

export interface Judged {
  mention: Addressed<VerifiedEvent>
  verdict: Verdict
}

export interface Admission {
  /** The ids of the events that were new. */
  stored: string[]
  /** Channels whose mapping has changed since the verdict. Nothing was stored for them: judge again. */
  outdated: string[]
  hasRuns: boolean
  needsHistory: boolean
  publishers: string[]
}

const EVENT_COLUMNS = `id, "tenantId", "appId", "channelId", community, "eventId", "mappingVersion", kind, source, author,
  subject, stamp, "rootId", "parentId", state, reason, "refusedAgents", "sealedEvent", "needsHistory"`
const RUN_COLUMNS = `id, "tenantId", "appId", "inboxId", "channelId", "mappingId", "mappingVersion", agent, workflow,
  "signerId", lane, turn, requester`

const storeRows = prepared<[events: string, runs: string, notices: string, limitKey: string], Admission>(`
  WITH incoming AS (
    SELECT e.*, e."mappingVersion" = (SELECT version FROM "Mapping" WHERE id = e."mappingId") AS "isCurrent"
    FROM json_to_recordset($1::json) e(id uuid, "tenantId" uuid, "appId" uuid, "channelId" uuid, community text, "eventId" text,
      "mappingId" uuid, "mappingVersion" int, kind text, source "InboxSource", author text, subject text, stamp float8, "rootId" text,
      "parentId" text, state "InboxState", reason text, "refusedAgents" jsonb, "sealedEvent" text, "needsHistory" bool, "isPersonAdmitted" bool)
  ), stored AS (
    INSERT INTO "InboxEvent" (${EVENT_COLUMNS}) SELECT ${EVENT_COLUMNS} FROM incoming WHERE "isCurrent" ORDER BY "eventId"
    ON CONFLICT ("tenantId", community, "eventId") DO NOTHING
    RETURNING id, "eventId", "needsHistory"
  ), runs AS (
    INSERT INTO "Run" (${RUN_COLUMNS}, "availableAt")
    SELECT ${RUN_COLUMNS}, CASE WHEN "inboxId" NOT IN (SELECT id FROM stored WHERE "needsHistory") THEN now() END
    FROM json_populate_recordset(NULL::"Run", $2::json) WITH ORDINALITY r
    WHERE "inboxId" IN (SELECT id FROM stored) ORDER BY r.ordinality
    RETURNING "availableAt"
  ), asked AS (
    SELECT "channelId" FROM incoming WHERE "isPersonAdmitted" AND id IN (SELECT id FROM stored)
  ), refilled AS (
    UPDATE "Channel" SET "agentRuns" = 0 WHERE "agentRuns" > 0 AND id IN (SELECT * FROM asked)
  ), rearmed AS (
    DELETE FROM "RefusalNotice" WHERE pubkey = $4 AND "channelId" IN (SELECT * FROM asked)
  ), wanted AS (
    SELECT DISTINCT ON ("channelId", "noticeKey") *
    FROM json_to_recordset($3::json) n(id uuid, "inboxId" uuid, "channelId" uuid, "noticeKey" text)
    WHERE "inboxId" IN (SELECT id FROM stored) ORDER BY "channelId", "noticeKey", id
  ), due AS (
    INSERT INTO "RefusalNotice" AS last SELECT "channelId", "noticeKey", now() FROM wanted
    ON CONFLICT ("channelId", pubkey) DO UPDATE SET "sentAt" = now()
    WHERE last.pubkey <> $4 AND last."sentAt" < now() - interval '1 hour'
    RETURNING "channelId", pubkey AS "noticeKey"
  ), notices AS (
    ${insertParts('$3', 'p.id IN (SELECT id FROM wanted JOIN due USING ("channelId", "noticeKey"))')}
  )
  SELECT ARRAY(SELECT "eventId" FROM stored) AS stored,
    ARRAY(SELECT DISTINCT "channelId"::text FROM incoming WHERE NOT "isCurrent") AS outdated,
    EXISTS (SELECT FROM runs WHERE "availableAt" IS NOT NULL) AS "hasRuns",
    EXISTS (SELECT FROM stored WHERE "needsHistory") AS "needsHistory",
    ${publishersOf('notices')} AS publishers`)

const drawOnBudget = statement<
  [channelId: string, runs: number, limit: number, eventId: string, mappingVersion: number],
  { id: string }
>(`
  UPDATE "Channel" c SET "agentRuns" = "agentRuns" + $2 WHERE id = $1::uuid AND "agentRuns" + $2 <= $3
    AND $5 = (SELECT version FROM "Mapping" WHERE id = c."mappingId" )
    AND NOT EXISTS (SELECT FROM "InboxEvent" i WHERE (i."tenantId", i.community, i."eventId") = (c."tenantId", c.community, $4))
  RETURNING id::text`)

/** Stores each event with its runs or its refusal, in order, and all or nothing. An event stored before changes nothing. */
export async function admit(db: Database, seal: Seal, batch: Judged[]): Promise<Admission> {
  const admissions: Admission[] = []
  for (let start = 0; start < batch.length; ) {
    const next = batch.findIndex((judged, index) => index >= start && isContested(judged))
    const end = next < 0 ? batch.length : next
    if (end > start) admissions.push(await store(db, seal, batch.slice(start, end)))
    // At its place in the order: the first decision wins, and a person's mention refills the budget.
    const contested = batch[end]
    if (contested) admissions.push(await db.prisma.$transaction((tx) => admitOne(tx, seal, contested)))
    start = end + 1
  }
  return {
    stored: admissions.flatMap(({ stored }) => stored),
    outdated: admissions.flatMap(({ outdated }) => outdated),
    hasRuns: admissions.some(({ hasRuns }) => hasRuns),
    needsHistory: admissions.some(({ needsHistory }) => needsHistory),
    publishers: admissions.flatMap(({ publishers }) => publishers),
  }
}

/** Whether the verdict holds only if the event gets there before others do. */
const isContested = ({ mention, verdict }: Judged): boolean =>
  verdict.state === 'admitted' && (mention.ask !== undefined || isFromAgent(mention))

async function admitOne(tx: Transaction, seal: Seal, judged: Judged): Promise<Admission> {
  const { mention, verdict } = judged
  const { channel, event, ask } = mention
  const storeAs = (final: Verdict): Promise<Admission> => store(tx, seal, [{ mention, verdict: final }])
  if (verdict.state !== 'admitted' || !isContested(judged)) return storeAs(verdict)

  if (!ask) {
    const drawn = await drawOnBudget(
      tx,
      channel.id,
      verdict.agents.length,
      channel.rules.agentRunLimit,
      event.id,
      channel.version,
    )
    return storeAs(drawn.length > 0 ? verdict : { state: 'denied', reason: 'agent_budget_spent' })
  }
  if (!(await lockAskIfOpen(tx, ask))) return storeAs({ state: 'ignored', reason: 'already_settled' })
  const admission = await storeAs(verdict)
  if (admission.stored.length > 0) await recordAnswer(tx, ask, mention, verdict.answer ?? '')
  return { ...admission, hasRuns: true }
}

async function store(on: Database | Transaction, seal: Seal, batch: Judged[]): Promise<Admission> {
  const rows = batch.map(({ mention, verdict }) => rowsFor(seal, mention, verdict))
  const [admission] = await storeRows(
    on,
    JSON.stringify(rows.map(({ event }) => event)),
    JSON.stringify(rows.flatMap(({ runs }) => runs)),
    JSON.stringify(rows.flatMap(({ notices }) => notices)),
    AGENT_LIMIT_NOTICE,
  )
  return admission as Admission
}
