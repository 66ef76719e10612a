import { Kind, placementTags, type RelaySession, type VerifiedEvent } from '@waggle/buzz'
import { prepared } from '@waggle/db/prepared'
import type { Worker } from '../worker.ts'
import type { DuePart } from './due-parts.ts'
import { REPLY_MARKER } from './parts.ts'

/** How far ahead of the clock a message may be stamped in order to sort after the one that it follows. */
const MAX_LEAD_SECONDS = 5

export interface SignedPart {
  part: DuePart
  event: VerifiedEvent
}

/** Clients sort by stamp and then by id, so within one second a reply could show above its question. */
export function signPart({ keyring }: Worker, { signer, clock }: RelaySession, part: DuePart): SignedPart {
  const now = clock.now()
  const afterPrevious = (part.previousStamp ?? 0) + 1
  const preferred = Math.min(now + MAX_LEAD_SECONDS, Math.max(part.mentionStamp + 1, afterPrevious))
  const anchor = part.rootId && part.parentId ? { root: part.rootId, parent: part.parentId } : null
  const event = signer.sign({
    kind: Kind.message,
    created_at: Math.max(now, preferred, part.part > 1 ? afterPrevious : 0),
    content: keyring.open('message', part.sealedText),
    tags: [
      ...placementTags(part.channelUuid, anchor),
      ...part.notify.map((pubkey) => ['p', pubkey]),
      [
        REPLY_MARKER,
        part.mentionId,
        String(part.retry),
        part.purpose,
        `${part.part}/${part.parts}`,
        part.messageId,
      ],
      ...(signer.authTag ? [signer.authTag] : []),
    ],
  })
  return { part, event }
}

// `IS NULL` would tempt the planner to the index of event ids, in which every unsigned part would then be passed over.
const storeEvents = prepared<[events: string, processId: string], { id: string }>(`
  UPDATE "OutboxPart" p SET "eventId" = e."eventId", stamp = e.stamp, "sealedEvent" = e."sealedEvent"
  FROM json_to_recordset($1::json) e(id uuid, "signerId" uuid, "eventId" text, stamp float8, "sealedEvent" text)
  WHERE p.id = e.id AND p."signerId" = e."signerId" AND num_nulls(p."eventId", p."finishedAt") = 2
    AND e."signerId" IN (SELECT id FROM "Signer" WHERE "leaseOwner" = $2)
  RETURNING p.id`)

/** Returns those that were stored, and only they may be sent: a part never has two events at once. */
export async function storeSigned<Signed extends SignedPart>(
  { db, seal, processId }: Worker,
  signed: Signed[],
): Promise<Signed[]> {
  if (signed.length === 0) return []
  const rows = signed.map(({ part: { id, signerId }, event }) => ({
    id,
    signerId,
    eventId: event.id,
    stamp: event.created_at,
    sealedEvent: seal(JSON.stringify(event)),
  }))
  const stored = new Set((await storeEvents(db, JSON.stringify(rows), processId)).map(({ id }) => id))
  return signed.filter(({ part }) => stored.has(part.id))
}
