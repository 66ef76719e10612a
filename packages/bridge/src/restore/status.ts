import { authorise, type Caller } from '@waggle/access'
import { type Database, statement, type Transaction } from '@waggle/db'
import { explainFinding } from '../operations/findings.ts'
import { type ExplainedReason, explainReason } from '../operations/terms.ts'
import { leaseIsFree } from '../processes.ts'

export interface RestoreStatus {
  state: 'paused' | 'catching_up' | 'resumed'
  backedUpAt: Date
  restoredAt: Date
  resumedAt: Date | null
  /** What stopped the last attempt to resume. */
  fault: { channel: string | null; cause: ExplainedReason } | null
}

const selectRestore = statement<
  [tenantId: string],
  Omit<RestoreStatus, 'fault'> & { fault: string | null; faultAt: string | null }
>(`
  SELECT "backedUpAt", "restoredAt", "resumedAt", fault, "faultAt",
    CASE WHEN "resumedAt" IS NOT NULL THEN 'resumed' WHEN ${leaseIsFree('"leaseOwner"')} THEN 'paused' ELSE 'catching_up' END AS state
  FROM "Restore" WHERE "tenantId" = $1`)

/** Null for a tenant that has never been restored. */
export async function getRestore(caller: Caller): Promise<RestoreStatus | null> {
  authorise(caller, 'operations.read')
  const [row] = await selectRestore(caller.db, caller.tenantId)
  if (!row) return null
  const { fault, faultAt, ...status } = row
  // The channel may be another app's.
  const channel = caller.appId ? null : faultAt
  return { ...status, fault: fault ? { channel, cause: explainReason(fault) } : null }
}

/** Why nothing moves, if a restore is the reason. */
export async function restoreHold(caller: Caller): Promise<ExplainedReason | null> {
  const restore = await getRestore(caller)
  if (!restore || restore.state === 'resumed') return null
  return explainFinding(restore.state === 'paused' ? 'restore_paused' : 'restore_catching_up')
}

const selectPredating = statement<[inboxId: string], { id: string }>(`
  SELECT i.id::text FROM "Restore" r JOIN "InboxEvent" i USING ("tenantId")
  WHERE i.id = $1::uuid AND i."receivedAt" <= coalesce(r."resumedAt", 'infinity')`)

/** Whether records of what was done for this mention may have been lost. */
export async function predatesRestore(on: Database | Transaction, inboxId: string): Promise<boolean> {
  return (await selectPredating(on, inboxId)).length > 0
}
