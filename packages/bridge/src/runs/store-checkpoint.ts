import { type Database, statement } from '@waggle/db'
import { batched } from '@waggle/db/batched'
import { prepared } from '@waggle/db/prepared'
import { type Checkpoint, LeaseLost } from './job.ts'

interface LeasedCheckpoint {
  id: string
  leaseToken: string
  workflow: string
  workflowVersion: number
  checkpoint: Checkpoint
}

/** SQL that stores the checkpoints in a query that returns a run's `id` and, as JSON, its `checkpoint`. */
export const insertCheckpoints = (query: string): string => `
  INSERT INTO "RunStep" AS old ("runId", key, type, state, "sealedOutput", digest, detail, "inputTokens", "outputTokens", "startedAt", "finishedAt")
  SELECT r.id, s.key, s.type, s.state, s."sealedOutput", s.digest, s.detail, coalesce(s."inputTokens", 0), coalesce(s."outputTokens", 0), s."startedAt", s."finishedAt"
  FROM ${query} r, json_populate_record(NULL::"RunStep", r.checkpoint) s WHERE r.checkpoint IS NOT NULL
  ON CONFLICT ("runId", key) DO UPDATE SET state = excluded.state, "sealedOutput" = excluded."sealedOutput", digest = excluded.digest,
    detail = excluded.detail, "finishedAt" = excluded."finishedAt",
    "inputTokens" = old."inputTokens" + excluded."inputTokens", "outputTokens" = old."outputTokens" + excluded."outputTokens"`

const storeUnderLease = (locking: string): string => `
  WITH held AS MATERIALIZED (
    SELECT s.* FROM json_to_recordset($1::json) s(id uuid, "leaseToken" uuid, workflow text, "workflowVersion" int, checkpoint json),
      LATERAL (SELECT FROM "Run" WHERE id = s.id AND "leaseToken" = s."leaseToken" FOR NO KEY UPDATE ${locking}) r
  ), begun AS (
    UPDATE "Run" r SET (workflow, "workflowVersion") = (SELECT workflow, "workflowVersion" FROM held WHERE id = r.id LIMIT 1)
    WHERE id = ANY (ARRAY(SELECT id FROM held)) AND "workflowVersion" IS NULL
  ), stored AS (${insertCheckpoints('held')})
  SELECT "leaseToken" FROM held`

const storeUnlessLocked = prepared<[rows: string], { leaseToken: string }>(storeUnderLease('SKIP LOCKED'))
const storeOnceFree = statement<[rows: string], { leaseToken: string }>(storeUnderLease(''))

const storeWithOthers = batched(async (db, rows: readonly LeasedCheckpoint[]) => {
  const stored = await storeUnlessLocked(db, JSON.stringify(rows)).catch(() => [])
  const tokens = new Set(stored.map(({ leaseToken }) => leaseToken))
  return rows.map(({ leaseToken }) => tokens.has(leaseToken))
})

/** One that has to wait for a lock, or that the database refuses, goes alone, so that it holds up no other run's. */
export async function storeCheckpoint(db: Database, row: LeasedCheckpoint): Promise<void> {
  const isStored =
    (await storeWithOthers(db, row)) || (await storeOnceFree(db, JSON.stringify([row]))).length > 0
  if (!isStored) throw new LeaseLost()
}
