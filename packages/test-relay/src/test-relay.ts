import type { ChatOptions } from './chat/conversation.ts'
import { chatRoutes } from './chat/routes.ts'
import { Community } from './community.ts'
import type { RelayStats } from './context.ts'
import { DirectAccess } from './direct-access.ts'
import { FaultState, type Faults, faultSwitches } from './faults.ts'
import type { Dialect } from './protocol.ts'
import { type QuotaSetting, RateLimiter } from './rate-limiter.ts'
import { type Listener, listen } from './server.ts'

export interface TestRelayOptions {
  /** A free one by default. The port is part of the community's name. */
  port?: number
  quotas?: QuotaSetting
  dialect?: Dialect
  requireMembership?: boolean
  /** Off, it takes events and HTTP proofs on trust, so that a benchmark times the client alone. */
  checksSignatures?: boolean
  /** Keeps events, members and the relay's key, so that a restart finds them. */
  storeFile?: string
  /** Serves a chat page to browsers at `/`. */
  chat?: ChatOptions
}

export interface TestRelay extends DirectAccess, Listener {
  url: string
  /** The key that signs rosters. */
  relayKey: string
  faults: Faults
  stats: RelayStats
}

export async function startTestRelay(options: TestRelayOptions = {}): Promise<TestRelay> {
  const { port = 0, quotas = 'default', dialect = 'present', requireMembership = true, storeFile } = options
  const community = new Community(dialect, requireMembership, storeFile)
  const direct = new DirectAccess(community)
  const faults = new FaultState()
  const limiter = new RateLimiter(quotas, () => community.nowMs())
  const stats: RelayStats = {
    quotaRefusals: new Map(),
    otherQuotaRefusals: 0,
    connections: 0,
    openConnections: 0,
    frames: 0,
    pings: 0,
    httpRequests: 0,
    queriedEvents: 0,
  }
  const listener = await listen(
    port,
    { community, faults, limiter, stats, checksSignatures: options.checksSignatures ?? true },
    options.chat && chatRoutes(direct, options.chat),
  )
  return Object.assign(direct, listener, {
    url: `ws://${listener.host}`,
    relayKey: community.signer.pubkey,
    faults: faultSwitches(faults, community),
    stats,
  })
}
