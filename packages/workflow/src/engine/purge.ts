import type { Worker } from '@waggle/bridge'
import { inBatches, PURGE_BATCH } from '@waggle/bridge/pipeline'
import { retentionCutOff } from '@waggle/core/settings'
import { statement } from '@waggle/db'

const purge = statement<[before: Date], { purged: number }>(`
  WITH steps AS (
    UPDATE "RunStep" SET "sealedOutput" = NULL WHERE ("runId", key) IN (
      SELECT s."runId", s.key FROM "RunStep" s JOIN "Run" r ON r.id = s."runId"
      WHERE s."sealedOutput" IS NOT NULL AND s."finishedAt" < $1 AND r."finishedAt" IS NOT NULL
      LIMIT ${PURGE_BATCH} FOR NO KEY UPDATE OF s SKIP LOCKED)
    RETURNING 1
  ), actions AS (
    UPDATE "Action" SET "sealedArguments" = NULL, "sealedResult" = NULL WHERE id IN (
      SELECT a.id FROM "Action" a JOIN "Run" r ON r.id = a."runId"
      WHERE a."sealedArguments" IS NOT NULL AND coalesce(a."finishedAt", a."dispatchedAt") < $1 AND r."finishedAt" IS NOT NULL
      LIMIT ${PURGE_BATCH} FOR NO KEY UPDATE OF a SKIP LOCKED)
    RETURNING 1
  )
  SELECT ((SELECT count(*) FROM steps) + (SELECT count(*) FROM actions))::int AS purged`)

/** Checkpoints and arguments quote messages, so they are kept no longer than messages are. Their digests stay. */
export async function purgeExpiredResults({ db, settings }: Pick<Worker, 'db' | 'settings'>): Promise<void> {
  const before = retentionCutOff(settings)
  await inBatches(() => purge(db, before))
}
