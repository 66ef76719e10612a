import { LRUCache } from 'lru-cache'
import { type ClaimedEvent, isIdSigned, isIntact } from './events.ts'

/** By event id. Rosters, and a thread's messages with each follow-up, come round again and again. */
const known = new LRUCache<string, string>({ max: 10_000 })

export const isKnown = ({ id, sig }: ClaimedEvent): boolean => known.get(id) === sig

/** For an intact event whose signature holds. */
export const remember = ({ id, sig }: ClaimedEvent): void => void known.set(id, sig)

/** Whether its id and signature hold. A signature is worked through only the first time. */
export function isGenuine(event: ClaimedEvent): boolean {
  const holds = isIntact(event) && (isKnown(event) || isIdSigned(event))
  if (holds) remember(event)
  return holds
}
