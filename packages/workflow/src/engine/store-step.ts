import { LeaseLost } from '@waggle/bridge'
import type { Database } from '@waggle/db'
import { batched } from '@waggle/db/batched'
import { prepared } from '@waggle/db/prepared'

/** A `RunStep`'s fields, under its run's lease. */
interface StepRow {
  runId: string
  leaseToken: string
  workflow: string
  workflowVersion: number
}

const storeSteps = (locking: string): string => `
  WITH held AS MATERIALIZED (
    SELECT s.*, j FROM json_array_elements($1::json) j, json_to_record(j) s("runId" uuid, "leaseToken" uuid, workflow text, "workflowVersion" int),
      LATERAL (SELECT FROM "Run" WHERE id = s."runId" AND "leaseToken" = s."leaseToken" FOR NO KEY UPDATE ${locking}) r
  ), begun AS (
    UPDATE "Run" r SET (workflow, "workflowVersion") = (SELECT workflow, "workflowVersion" FROM held WHERE "runId" = r.id LIMIT 1)
    WHERE id = ANY (ARRAY(SELECT "runId" FROM held)) AND "workflowVersion" IS NULL
  ), stored AS (
    INSERT INTO "RunStep" AS old ("runId", key, type, state, "sealedOutput", digest, detail, "inputTokens", "outputTokens", "startedAt", "finishedAt")
    SELECT s."runId", key, type, state, "sealedOutput", digest, detail, coalesce("inputTokens", 0), coalesce("outputTokens", 0), "startedAt", "finishedAt"
    FROM held, json_populate_record(NULL::"RunStep", j) s
    ON CONFLICT ("runId", key) DO UPDATE SET state = excluded.state, "sealedOutput" = excluded."sealedOutput", digest = excluded.digest,
      detail = excluded.detail, "finishedAt" = excluded."finishedAt",
      "inputTokens" = old."inputTokens" + excluded."inputTokens", "outputTokens" = old."outputTokens" + excluded."outputTokens"
  )
  SELECT "leaseToken" FROM held`

const storeUnlessLocked = prepared<[steps: string], { leaseToken: string }>(storeSteps('SKIP LOCKED'))
const storeOnceFree = prepared<[steps: string], { leaseToken: string }>(storeSteps(''))

const storeWithOthers = batched(async (db, steps: readonly StepRow[]) => {
  const stored = await storeUnlessLocked(db, JSON.stringify(steps)).catch(() => [])
  const tokens = new Set(stored.map(({ leaseToken }) => leaseToken))
  return steps.map(({ leaseToken }) => tokens.has(leaseToken))
})

/** A step that has to wait for a lock, or that the database refuses, goes alone, so that it holds up no other run's. */
export async function storeStep(db: Database, step: StepRow): Promise<void> {
  const isStored =
    (await storeWithOthers(db, step)) || (await storeOnceFree(db, JSON.stringify([step]))).length > 0
  if (!isStored) throw new LeaseLost()
}
