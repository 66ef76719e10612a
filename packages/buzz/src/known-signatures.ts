import { LRUCache } from 'lru-cache'
import { type ClaimedEvent, eventHash } from './events.ts'
import { verifySignature } from './signatures.js'

/** By event id. Rosters, and a thread's messages with each follow-up, come round again and again. */
const known = new LRUCache<string, string>({ max: 10_000 })

/** Only then does its id stand for its author and all that it says. */
export const isIntact = (event: ClaimedEvent): boolean =>
  eventHash(event.pubkey, event).toString('hex') === event.id

export const isKnown = ({ id, sig }: ClaimedEvent): boolean => known.get(id) === sig

/** For an intact event whose signature holds. */
export const remember = ({ id, sig }: ClaimedEvent): void => void known.set(id, sig)

/** Whether its id and signature hold. A signature is worked through only the first time. */
export function isGenuine(event: ClaimedEvent): boolean {
  const { id, pubkey, sig } = event
  const holds = isIntact(event) && (isKnown(event) || verifySignature(Buffer.from(id, 'hex'), pubkey, sig))
  if (holds) remember(event)
  return holds
}
