import type { Socket } from 'node:net'
import { type Caller, generateSigner } from '@waggle/access'
import { applyMapping } from '@waggle/bridge'
import { rollUpActivity } from '@waggle/bridge/pipeline'
import type { Database } from '@waggle/db'
import { createProject, createProjectInput } from '@waggle/design'
import type { TestRelay } from '@waggle/test-relay'
import { checkAgents } from '@waggle/workflow'
import { addHistory } from '../../tests/operations/history.ts'
import { CHANNEL_IDS, PERSON } from '../pipeline/cast.ts'

export const MAPPING = 'bench'
export const AGENT = 'assistant'
const BACKLOG = 200
const TABLES = ['InboxEvent', 'Run', 'OutboxPart', 'DeadLetter']

/** Maps fifty channels, the first of them to a new project. */
export async function mapChannels(host: Caller, relay: TestRelay): Promise<void> {
  const signer = await generateSigner(host, { name: AGENT })
  const project = await createProject(host, createProjectInput.parse({ name: 'Survey', fictional: true }))
  const channels = CHANNEL_IDS.map((id, index) => {
    relay.createChannel(PERSON, { id, name: `channel-${index}` })
    relay.addMember(id, signer.pubkey, 'bot')
    const members = [{ subject: 'lead', role: 'lead', actions: ['workflow.invoke'] }]
    return { id, agents: [AGENT], members, ...(index === 0 && { project: project.id }) }
  })
  const source = {
    name: MAPPING,
    community: { host: relay.host, relay: relay.url },
    agents: [{ name: AGENT, workflow: 'ping', ...signer }],
    actors: [{ subject: 'lead', pubkey: PERSON.pubkey }],
    channels,
  }
  await applyMapping(host, { source, basedOn: 0 }, checkAgents)
}

/** Loads with no foreign key checked and few indexes, and builds the rest afterwards, which is several times as fast. */
async function loadEvents({ pool }: Database, events: number): Promise<void> {
  const { rows: indexes } = await pool.query<{ name: string; definition: string }>(
    `SELECT indexname AS name, indexdef AS definition FROM pg_indexes
    WHERE tablename = ANY ($1) AND indexname NOT IN (SELECT conname FROM pg_constraint)`,
    [TABLES],
  )
  const client = await pool.connect()
  try {
    await client.query(`SET session_replication_role = replica; SET maintenance_work_mem = '256MB'`)
    for (const { name } of indexes) await client.query(`DROP INDEX "${name}"`)
    await addHistory({ pool: client }, events, '30 days')
    for (const { definition } of indexes) await client.query(definition)
  } finally {
    client.release(true)
  }
}

// One run in fifty asked for approval, and carried out its action. Its reply stands in for the request.
const ADD_ACTIONS = `
  WITH asked AS (
    INSERT INTO "Ask" (id, "tenantId", "appId", "inboxId", "runId", key, kind, "messageId", rights, state, answer, "createdAt", "expiresAt", "closedAt")
    SELECT id, "tenantId", "appId", "inboxId", id, 'refund', 'approval', (SELECT id FROM "OutboxPart" WHERE "inboxId" = "Run"."inboxId"),
      '{}', 'answered', 'approved', "createdAt", "finishedAt", "finishedAt"
    FROM "Run" WHERE seq % 50 = 0 AND state = 'done' RETURNING *)
  INSERT INTO "Action" (id, "tenantId", "appId", "inboxId", lineage, "runId", key, connector, action, access, mode,
    "argumentsDigest", binding, "askId", state, "createdAt", "finishedAt")
  SELECT id, "tenantId", "appId", "inboxId", id, id, key, 'shop', key, 'write', 'optimize', md5(id::text), '{}', id, 'succeeded', "createdAt", "closedAt"
  FROM asked`

// Nothing takes it up: the runs are not due, and the parts belong to no signer.
const ADD_BACKLOG = `
  UPDATE "Run" SET state = CASE WHEN seq % 2 = 0 THEN 'queued' ELSE 'waiting' END::"RunState", "finishedAt" = NULL,
    "availableAt" = now() + interval '1 day'
  WHERE id IN (SELECT id FROM "Run" WHERE state = 'done' ORDER BY id DESC LIMIT ${BACKLOG});
  UPDATE "OutboxPart" SET state = 'pending', "finishedAt" = NULL
  WHERE id IN (SELECT id FROM "OutboxPart" ORDER BY id DESC LIMIT ${BACKLOG})`

/** Thirty days of history, and then a backlog that the planner's statistics know nothing of. */
export async function addEvents({ db }: Caller, events: number): Promise<void> {
  // On a busy machine one statement can outlast the pool's patience with a silent connection.
  db.pool.on('acquire', ({ connection }) => (connection.stream as Socket).setTimeout(0))
  await loadEvents(db, events)
  await db.pool.query(ADD_ACTIONS)
  await db.pool.query('VACUUM ANALYZE')
  await rollUpActivity({ db })
  await db.pool.query('VACUUM ANALYZE "ActivityCount"')
  await db.pool.query(ADD_BACKLOG)
}
