import type { OutboxPart } from '@waggle/db'
import { prepared } from '@waggle/db/prepared'
import type { ThreadMessage } from '../intake/thread-history.ts'
import type { Worker } from '../worker.ts'
import type { ClaimedRun } from './claim-runs.ts'

// One that was out well before the mention, and yet is not in its history, has been deleted.
const selectLatestReplies = prepared<
  [lane: string, inboxId: string],
  Pick<OutboxPart, 'id' | 'eventId' | 'stamp'> & { sealedText: string }
>(`
  SELECT id, "eventId", stamp, "sealedText" FROM (
    SELECT * FROM "OutboxPart" WHERE lane = $1 AND purpose = 'reply' AND "inboxId" <> $2 AND state <> 'undeliverable'
    ORDER BY seq DESC LIMIT 10) latest
  WHERE "sealedText" IS NOT NULL
    AND ("finishedAt" IS NULL OR "finishedAt" > (SELECT "receivedAt" FROM "InboxEvent" WHERE id = $2) - interval '10 seconds')
  ORDER BY seq`)

/** Adds the agent's own latest answers in the thread, which may have been written after the history was fetched. */
export async function openHistory(
  { db, keyring }: Worker,
  run: ClaimedRun,
  agentKey: string,
): Promise<ThreadMessage[]> {
  if (!run.sealedHistory) return []
  const history: ThreadMessage[] = JSON.parse(keyring.open('message', run.sealedHistory))
  for (const { id, eventId, stamp, sealedText } of await selectLatestReplies(db, run.lane, run.inboxId)) {
    if (history.some((message) => message.id === eventId)) continue
    history.push({
      id: eventId ?? id,
      author: agentKey,
      stamp: stamp ?? 0,
      text: keyring.open('message', sealedText),
    })
  }
  return history
}
