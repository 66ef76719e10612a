import { createSigner, RelaySession } from '@waggle/buzz'
import { guardedNetwork } from '@waggle/core/network'
import type { TestRelay } from '@waggle/test-relay'
import type { Cast } from './cast.ts'

export type Sessions = Record<'mira' | 'jonas' | 'priya', RelaySession>

/** The fictional people's own connections to the community. */
export function openSessions(relay: TestRelay, { secretKeys }: Cast): Sessions {
  const network = guardedNetwork([relay.host])
  const open = (name: keyof Sessions): RelaySession =>
    new RelaySession({ url: relay.url, signer: createSigner(secretKeys[name]), network })
  return { mira: open('mira'), jonas: open('jonas'), priya: open('priya') }
}
