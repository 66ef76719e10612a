import { audit, authorise, type Caller, describeActor, lockTenant, scopeOf } from '@waggle/access'
import { found, Refusal } from '@waggle/core/errors'
import { reasonSchema } from '@waggle/core/names'
import { statement, type Transaction } from '@waggle/db'
import { notify } from '@waggle/db/notify'
import { z } from 'zod'
import { Queue } from '../worker.ts'
import { lockRequest } from './lock-requests.ts'

export const cancelRunInput = z.strictObject({ id: z.uuid(), reason: reasonSchema })

const markCancelled = statement<[runId: string, by: string], { id: string }>(`
  WITH RECURSIVE tree AS (
    SELECT id, "inboxId" FROM "Run" WHERE id = $1::uuid
    UNION SELECT r.id, r."inboxId" FROM "Run" r JOIN tree ON r."inboxId" = tree."inboxId" AND r."parentId" = tree.id
  )
  UPDATE "Run" SET "cancelledBy" = $2, "isNudged" = true, "availableAt" = now(),
    state = CASE WHEN state = 'waiting' THEN 'queued' ELSE state END
  WHERE id IN (SELECT id FROM tree) AND "finishedAt" IS NULL AND "cancelledBy" IS NULL
  RETURNING id::text`)

/** Marks a run and its delegates. A runner then ends each with its one reply, and none can start another action. */
export async function cancelRunTree(tx: Transaction, runId: string, by: string): Promise<string[]> {
  await lockRequest(tx, runId)
  return (await markCancelled(tx, runId, by)).map(({ id }) => id)
}

export async function cancelRun(
  caller: Caller,
  { id, reason }: z.output<typeof cancelRunInput>,
): Promise<void> {
  authorise(caller, 'operations.act')
  await caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, caller.tenantId)
    const { appId } = found(await tx.run.findFirst({ where: { id, ...scopeOf(caller) } }), 'run')
    const cancelled = await cancelRunTree(tx, id, describeActor(caller.actor))
    if (!cancelled.includes(id))
      throw new Refusal('conflict', 'The run has finished, or is being cancelled already.')
    await audit(tx, caller, { action: 'run.cancel', target: id, appId, detail: { reason } })
    await notify(tx, Queue.runner)
  })
}
