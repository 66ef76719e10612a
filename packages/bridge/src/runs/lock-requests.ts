import { statement } from '@waggle/db'

/**
 * SQL that locks the mention behind each of these runs that has delegates or is one. A delegate's end touches its
 * delegator's row, and a delegator's touches its delegate's, so whoever may do either takes this lock before any run's.
 */
export const lockRequests = (runIds: string): string => `
  SELECT count(*) >= 0 AS "isLocked" FROM (
    SELECT FROM "InboxEvent" WHERE id = ANY (ARRAY(
      SELECT "inboxId" FROM "Run" WHERE id = ANY (${runIds}) AND ("hasEffects" OR "parentId" IS NOT NULL)))
    ORDER BY id FOR NO KEY UPDATE) locked`

export const lockRequest = statement<[runId: string], { isLocked: true }>(lockRequests('ARRAY[$1::uuid]'))
