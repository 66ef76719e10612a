import type { RunSql } from '@waggle/db/snapshot'

const HOLD = `
  -- A session may have been ended since, and a link used.
  DELETE FROM "Session";
  DELETE FROM "Invitation";
  DELETE FROM "RelayRequest";
  DELETE FROM "Process";
  UPDATE "AlertMessage" SET "availableAt" = NULL;
  UPDATE "CanvasPublication" SET "leaseOwner" = NULL;
  UPDATE "Run" SET state = 'queued', "leaseOwner" = NULL, "leaseToken" = NULL WHERE state = 'running';
  -- Whatever was waiting may have been approved and sent since.
  UPDATE "Action" SET state = 'reconciliation_required', reason = 'maybe_sent', "dispatchedAt" = now()
  WHERE state = 'pending' AND access = 'write' AND mode <> 'observe';

  -- A pause stops only runs. Readers and publishers are stopped by a holder of their leases that never goes silent.
  INSERT INTO "Process" (id, host, pid, roles, "reportedAt", "aliveUntil")
  SELECT id, '', 0, '{}', now(), '9999-01-01' FROM "Tenant";
  UPDATE "Signer" SET "leaseOwner" = "tenantId", "publisherState" = NULL, "publisherFault" = NULL;
  UPDATE "Channel" c SET "leaseOwner" = CASE WHEN active THEN "tenantId" END, "readerState" = NULL, "readerFault" = NULL,
    "pausedAt" = coalesce(nullif("pausedAt", (SELECT "restoredAt" FROM "Restore" WHERE "tenantId" = c."tenantId")), now())`

// A backup of a tenant that was still paused knows no more than the backup before it.
const RECORD = `
  INSERT INTO "Restore" AS last ("tenantId", "backedUpAt", "restoredAt") SELECT id, $1, now() FROM "Tenant"
  ON CONFLICT ("tenantId") DO UPDATE SET "restoredAt" = now(), "resumedAt" = NULL, "leaseOwner" = NULL, fault = NULL,
    "backedUpAt" = CASE WHEN last."resumedAt" IS NULL THEN last."backedUpAt" ELSE excluded."backedUpAt" END`

/** Leaves a database that has just been loaded unable to read, run or send anything until it is resumed. */
export async function holdEverything(run: RunSql, backedUpAt: string): Promise<void> {
  await run(HOLD)
  await run(RECORD, [backedUpAt])
}
