import { Kind, placementTags } from '@waggle/buzz'
import { prepared } from '@waggle/db/prepared'
import type { Worker } from '../worker.ts'
import type { LeasedSigner } from './leased-signer.ts'

/** Buzz Desktop shows an indicator for eight seconds. */
const TYPING_EVERY_MS = 5000
/** Replies outrank typing: it stops while less than this is left of any of the signer's quotas. */
const KEPT_FOR_REPLIES = 40

const selectLongRuns = prepared<
  [signerIds: string[]],
  { signerId: string; uuid: string; rootId: string; eventId: string }
>(`
  SELECT r."signerId", c.uuid, coalesce(b."eventId", i."rootId") AS "rootId", coalesce(b."eventId", i."eventId") AS "eventId"
  FROM unnest($1::uuid[]) signer(id)
  CROSS JOIN LATERAL (
    SELECT * FROM "Run" WHERE state = 'running' AND "signerId" = signer.id AND "startedAt" < now() - interval '1 second' LIMIT 3
  ) r
  JOIN "InboxEvent" i ON i.id = r."inboxId" JOIN "Channel" c ON c.id = r."channelId" AND c.active
  LEFT JOIN "OutboxPart" b ON b.id = r."briefId"`)

/** Shows that agents are at work on what is taking them a while.  */
export async function showTyping({ db }: Worker, signers: LeasedSigner[]): Promise<void> {
  const due = signers.filter(
    ({ session, typedAt }) => session?.info && performance.now() - typedAt >= TYPING_EVERY_MS,
  )
  if (due.length === 0) return
  for (const { signerId, uuid, rootId, eventId } of await selectLongRuns(
    db,
    due.map(({ lease }) => lease.id),
  )) {
    const signer = due.find(({ lease }) => lease.id === signerId)
    const session = signer?.session
    if (!session?.quotas.messages.room(KEPT_FOR_REPLIES) || !signer) continue
    signer.typedAt = performance.now()
    const tags = placementTags(uuid, { root: rootId, parent: eventId })
    // Nothing depends on it, so a refusal is of no interest.
    session
      .publish(session.signer.sign({ kind: Kind.typing, created_at: session.clock.now(), tags, content: '' }))
      .catch(() => {})
  }
}
