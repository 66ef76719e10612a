import { openSigner } from '@waggle/access'
import { RelaySession, type Signer } from '@waggle/buzz'
import type { Worker } from './worker.ts'

export interface SignerAddress {
  credentialId: string
  revision: number
  sealed: string | null
  relayUrl: string
}

export interface BorrowedSession {
  session: RelaySession
  release(): void
}

interface SharedSession {
  session: RelaySession
  borrowers: number
}

export const sessionKey = ({ credentialId, revision, relayUrl }: SignerAddress): string =>
  `${credentialId}/${revision}/${relayUrl}`

/** Gives the stages of one process one socket and one quota budget for each key in each community. */
export class SessionPool {
  readonly #open = new Map<string, SharedSession>()

  constructor(private readonly worker: Pick<Worker, 'keyring' | 'network' | 'settings'>) {}

  /** Null if this host lacks the key that the signer was sealed to. Other signers' work must go on even so. */
  borrow(address: SignerAddress): BorrowedSession | null {
    const key = sessionKey(address)
    const entry = this.#open.get(key) ?? this.#connect(address)
    if (!entry) return null
    this.#open.set(key, entry)
    entry.borrowers++
    const release = (): void => {
      if (--entry.borrowers > 0) return
      this.#open.delete(key)
      entry.session.close()
    }
    return { session: entry.session, release }
  }

  #connect({ sealed, relayUrl }: SignerAddress): SharedSession | null {
    const { keyring, network, settings } = this.worker
    let signer: Signer
    try {
      signer = openSigner(keyring, sealed)
    } catch {
      return null
    }
    const patienceMs = settings.WAGGLE_LEASE_SECONDS * 1000
    return { session: new RelaySession({ url: relayUrl, signer, network, patienceMs }), borrowers: 0 }
  }
}
