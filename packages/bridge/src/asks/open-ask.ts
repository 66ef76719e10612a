import { type ClaimedEvent, MAX_MESSAGE_BYTES } from '@waggle/buzz'
import { toMessageParts } from '@waggle/buzz/message-text'
import { newId } from '@waggle/core/ids'
import type { Ask, Transaction } from '@waggle/db'
import { anchorFor, laneOf, newParts, type OutgoingMessage } from '../outbox/parts.ts'
import { cancelRunTree } from '../runs/cancel-run.ts'
import type { RunJob } from '../runs/job.ts'
import type { Worker } from '../worker.ts'

interface Request {
  key: string
  /** One message, so that there is one exact event to answer. */
  text: string
  expiresInSeconds: number
}

export interface ApprovalRequest extends Request {
  kind: 'approval' | 'gate'
  rights: string[]
  barredKey: string | null
  /** Who is told of it. */
  approvers: string[]
}

export interface HandoffRequest extends Request {
  delegate: { name: string; pubkey: string }
}

export type TimedAsk = Ask & { secondsLeft: number }

const MAX_NOTIFIED = 20

/** Deadlines and turns are judged by the database's clock, which a worker's may be far from. */
async function databaseNow(tx: Transaction): Promise<Date> {
  const [{ now }] = await tx.$queryRaw<[{ now: Date }]>`SELECT now()`
  return now
}

/** Queues a request in the run's own thread. Call it within `job.commit`. */
export function askForApproval(
  worker: Worker,
  tx: Transaction,
  job: RunJob,
  request: ApprovalRequest,
): Promise<TimedAsk> {
  const { kind, rights, barredKey, approvers } = request
  // Always threaded, even in a flat channel: a decision is a reply.
  const message = {
    purpose: 'approval',
    anchor: anchorFor(job.run, 'threaded'),
    notify: approvers.slice(0, MAX_NOTIFIED),
  } as const
  return storeAsk(worker, tx, job, request, job.run.lane, message, { kind, rights, barredKey })
}

/**
 * Queues a handoff as a new thread. A delegate that Waggle runs gets its run now, for the same requester, and
 * starts once the handoff is published. Null if the chain has used up its budget. Call it within `job.commit`.
 */
export async function handOff(
  worker: Worker,
  tx: Transaction,
  job: RunJob,
  request: HandoffRequest,
): Promise<TimedAsk | null> {
  const { run, mapping } = job
  const { name, pubkey } = request.delegate
  // Every run of a chain shares the person's inbox row, which makes that row the lock and the counter.
  await tx.$executeRaw`SELECT FROM "InboxEvent" WHERE id = ${run.inboxId}::uuid FOR NO KEY UPDATE`
  const used = await tx.ask.count({ where: { inboxId: run.inboxId, kind: 'handoff' } })
  if (used >= (mapping.channel(run.channelUuid)?.handoffLimit ?? 0)) return null

  const hosted = mapping.agentIn(run.channelUuid, name)
  const delegateRunId = hosted?.pubkey === pubkey ? newId() : null
  const lane = laneOf(run.channelId, newId().slice(-24), name)
  const message = { purpose: 'handoff', anchor: null, notify: [pubkey] } satisfies Partial<OutgoingMessage>
  const fields = { kind: 'handoff', delegate: name, delegateKey: pubkey, delegateRunId } as const
  const ask = await storeAsk(worker, tx, job, request, lane, message, fields)
  if (hosted && delegateRunId) {
    const { tenantId, appId, inboxId, channelId, mappingId, mappingVersion, requester } = run
    const community = mapping.document.community.host
    const signer = await tx.signer.findUniqueOrThrow({ where: { community_pubkey: { community, pubkey } } })
    await tx.run.create({
      data: {
        tenantId,
        appId,
        inboxId,
        channelId,
        mappingId,
        mappingVersion,
        requester,
        lane,
        id: delegateRunId,
        agent: name,
        workflow: hosted.workflow,
        signerId: signer.id,
        parentId: run.id,
        briefId: ask.messageId,
        step: `${request.key}#${used + 1}`,
      },
    })
  }
  return ask
}

async function storeAsk(
  { seal }: Worker,
  tx: Transaction,
  { run }: RunJob,
  { key, text, expiresInSeconds }: Request,
  lane: string,
  message: Omit<OutgoingMessage, 'texts'>,
  fields: Pick<Ask, 'kind'> &
    Partial<Pick<Ask, 'rights' | 'barredKey' | 'delegate' | 'delegateKey' | 'delegateRunId'>>,
): Promise<TimedAsk> {
  const [part, more] = newParts(
    seal,
    { ...run, runId: run.id, lane },
    { ...message, texts: toMessageParts(text) },
  )
  if (!part || more) throw new Error(`an ask must be one message of at most ${MAX_MESSAGE_BYTES} bytes`)
  const now = await databaseNow(tx)
  await tx.outboxPart.create({ data: { ...part, availableAt: now } })
  await tx.run.update({ where: { id: run.id }, data: { hasEffects: true } })
  const { tenantId, appId, inboxId } = run
  const expiresAt = new Date(now.getTime() + expiresInSeconds * 1000)
  const ask = await tx.ask.create({
    data: {
      ...fields,
      id: newId(),
      tenantId,
      appId,
      inboxId,
      runId: run.id,
      key,
      messageId: part.id,
      expiresAt,
    },
  })
  return { ...ask, secondsLeft: expiresInSeconds }
}

/** The ask as it stands, closed first if its time is up. A delegate that is still at work is then stopped. */
export async function currentAsk(tx: Transaction, id: string): Promise<TimedAsk> {
  const expired = await tx.$executeRaw`
    UPDATE "Ask" SET state = 'expired', "closedAt" = now() WHERE id = ${id}::uuid AND state = 'open' AND "expiresAt" <= now()`
  const ask = await tx.ask.findUniqueOrThrow({ where: { id } })
  if (expired && ask.delegateRunId) await cancelRunTree(tx, ask.delegateRunId, 'deadline')
  return { ...ask, secondsLeft: (ask.expiresAt.getTime() - (await databaseNow(tx)).getTime()) / 1000 }
}

/** What was said in answer: by a delegate that Waggle ran, or in a message. */
export async function reportText(
  { db, keyring }: Worker,
  { delegateRunId, answerInboxId, inboxId }: Ask,
): Promise<string> {
  if (delegateRunId) {
    const parts = await db.prisma.outboxPart.findMany({
      where: { inboxId, runId: delegateRunId, purpose: 'report' },
      orderBy: { part: 'asc' },
    })
    return parts.map(({ sealedText }) => (sealedText ? keyring.open('message', sealedText) : '')).join('')
  }
  const row = answerInboxId ? await db.prisma.inboxEvent.findUnique({ where: { id: answerInboxId } }) : null
  return row?.sealedEvent
    ? (JSON.parse(keyring.open('message', row.sealedEvent)) as ClaimedEvent).content
    : ''
}
