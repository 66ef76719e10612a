import { audit, authorise, type Caller, describeActor, lockTenant, scopeOf } from '@waggle/access'
import { found, isRefusal, Refusal } from '@waggle/core/errors'
import { newId } from '@waggle/core/ids'
import { reasonSchema } from '@waggle/core/names'
import type { DeadLetter, Transaction } from '@waggle/db'
import { notify } from '@waggle/db/notify'
import { z } from 'zod'
import { MAX_RETRIES, MAX_SELECTION } from '../vocabulary.ts'
import { Queue } from '../worker.ts'

export const closeDeadLettersInput = z.strictObject({
  ids: z.array(z.uuid()).min(1).max(MAX_SELECTION, `must have at most ${MAX_SELECTION} entries`),
  reason: reasonSchema,
})

type Input = z.output<typeof closeDeadLettersInput>

export interface ClosedDeadLetters {
  closed: string[]
  refused: { id: string; message: string }[]
}

/** Retrying a delivery resends it and reruns nothing. Retrying a run makes a new run, linked to the old. */
export function retryDeadLetters(caller: Caller, input: Input): Promise<ClosedDeadLetters> {
  return closeEach(caller, input, 'retried', async (tx, letter) => {
    const { sealedEvent, channel } = await tx.inboxEvent.findUniqueOrThrow({
      where: { id: letter.inboxId },
      select: {
        sealedEvent: true,
        channel: { select: { active: true, mapping: { select: { status: true } } } },
      },
    })
    if (channel.mapping.status !== 'active')
      throw new Refusal('conflict', `Its mapping is ${channel.mapping.status}.`)
    if (!channel.active) throw new Refusal('conflict', 'Its channel is no longer mapped.')
    if (letter.retries >= MAX_RETRIES)
      throw new Refusal('conflict', `It has been retried ${MAX_RETRIES} times, which is the limit.`)
    if (letter.kind === 'delivery') return redeliver(tx, letter)
    if (!sealedEvent) throw purged()
    return rerun(tx, letter)
  })
}

export function dismissDeadLetters(caller: Caller, input: Input): Promise<ClosedDeadLetters> {
  return closeEach(caller, input, 'dismissed', async () => null)
}

const purged = (): Refusal => new Refusal('conflict', 'Its text has been purged.')

async function redeliver(tx: Transaction, { inboxId, messageId }: DeadLetter): Promise<null> {
  const parts = await tx.outboxPart.updateManyAndReturn({
    where: { inboxId, messageId: messageId ?? undefined, state: 'undeliverable' },
    data: { state: 'pending', reason: null, attempts: 0, retries: { increment: 1 }, finishedAt: null },
    select: { sealedText: true },
  })
  if (parts.some(({ sealedText }) => sealedText === null)) throw purged()
  return null
}

async function rerun(tx: Transaction, { runId }: DeadLetter): Promise<string> {
  const id = newId()
  await tx.$executeRaw`
    INSERT INTO "Run" (id, "retryOfId", retry, "availableAt", "tenantId", "appId", "inboxId", "channelId", "mappingId",
      "mappingVersion", agent, workflow, "signerId", lane, step, "parentId", "briefId", requester)
    SELECT ${id}::uuid, id, retry + 1, now(), "tenantId", "appId", "inboxId", "channelId", "mappingId",
      "mappingVersion", agent, workflow, "signerId", lane, step, "parentId", "briefId", requester
    FROM "Run" WHERE id = ${runId}::uuid`
  await notify(tx, Queue.runner)
  return id
}

/** Each in its own transaction, so that one refusal does not undo the rest. If all are refused, so is the request. */
async function closeEach(
  caller: Caller,
  { ids, reason }: Input,
  state: 'retried' | 'dismissed',
  act: (tx: Transaction, letter: DeadLetter) => Promise<string | null>,
): Promise<ClosedDeadLetters> {
  authorise(caller, 'operations.act')
  const close = async (tx: Transaction, id: string): Promise<void> => {
    await lockTenant(tx, caller.tenantId)
    const letter = found(await tx.deadLetter.findFirst({ where: { id, ...scopeOf(caller) } }), 'dead letter')
    if (letter.state !== 'open') throw new Refusal('conflict', `It has been ${letter.state} already.`)
    const newRunId = await act(tx, letter)
    const data = { state, closedAt: new Date(), closedBy: describeActor(caller.actor), closedReason: reason }
    await tx.deadLetter.update({ where: { id }, data })
    const action = state === 'retried' ? 'dead_letter.retry' : 'dead_letter.dismiss'
    await audit(tx, caller, {
      action,
      target: id,
      appId: letter.appId,
      detail: { kind: letter.kind, reason, newRunId },
    })
  }

  const closed: string[] = []
  const refusals = new Map<string, Refusal>()
  for (const id of new Set(ids)) {
    try {
      await caller.db.prisma.$transaction((tx) => close(tx, id))
      closed.push(id)
    } catch (error) {
      if (!isRefusal(error)) throw error
      refusals.set(id, error)
    }
  }
  if (closed.length === 0) throw [...refusals.values()][0]
  return { closed, refused: [...refusals].map(([id, { message }]) => ({ id, message })) }
}
