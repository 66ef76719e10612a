import type { ClaimedEvent } from '@waggle/buzz'
import type { Community } from './community.ts'
import type { FaultState } from './faults.ts'
import { assertSigned, ingest } from './ingest.ts'
import { reject } from './protocol.ts'
import type { RateLimiter } from './rate-limiter.ts'

export interface RelayStats {
  /** How often each event was refused for quota, by its id. */
  quotaRefusals: Map<string, number>
  /** Quota refusals of subscriptions and HTTP requests. */
  otherQuotaRefusals: number
  /** WebSockets opened so far, and those still open. */
  connections: number
  openConnections: number
  /** Frames and pings received from clients. */
  frames: number
  pings: number
  httpRequests: number
  /** Events sent in answer to `/query`. */
  queriedEvents: number
}

/** What the socket and HTTP sides share. */
export interface Context {
  host: string
  community: Community
  faults: FaultState
  limiter: RateLimiter
  stats: RelayStats
  checksSignatures: boolean
}

export const UNKNOWN_HOST = 'relay: no community is configured for this host'

/** Takes an event from the network. Returns the text of its `OK true`, or throws the refusal. */
export function receiveEvent(context: Context, event: ClaimedEvent, sender: string): string {
  const { community, faults, checksSignatures } = context
  if (event.pubkey !== sender) reject('invalid: event pubkey does not match authenticated identity', 403)
  const refusal = faults.refusalFor(event)
  if (refusal) reject(refusal)
  if (checksSignatures) assertSigned(event)
  return ingest(community, event)
}
