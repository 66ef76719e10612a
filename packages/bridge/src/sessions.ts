import { openSigner } from '@waggle/access'
import { RelaySession } from '@waggle/buzz'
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

export const sessionKey = ({ credentialId, revision, relayUrl }: SignerAddress): string =>
  `${credentialId}/${revision}/${relayUrl}`

/** Gives the stages of one process one socket and one quota budget for each key in each community. */
export class SessionPool {
  readonly #open = new Map<string, { session: RelaySession; borrowers: number }>()

  constructor(private readonly worker: Pick<Worker, 'keyring' | 'network' | 'settings'>) {}

  borrow(address: SignerAddress): BorrowedSession {
    const key = sessionKey(address)
    const entry = this.#open.get(key) ?? { session: this.#connect(address), borrowers: 0 }
    this.#open.set(key, entry)
    entry.borrowers++
    const release = (): void => {
      if (--entry.borrowers > 0) return
      this.#open.delete(key)
      entry.session.close()
    }
    return { session: entry.session, release }
  }

  /** False if this host lacks the key that the signer was sealed to. Other signers' work must go on even so. */
  canBorrow(address: SignerAddress): boolean {
    try {
      return this.#open.has(sessionKey(address)) || Boolean(openSigner(this.worker.keyring, address.sealed))
    } catch {
      return false
    }
  }

  #connect({ sealed, relayUrl }: SignerAddress): RelaySession {
    const { keyring, network, settings } = this.worker
    const patienceMs = settings.WAGGLE_LEASE_SECONDS * 1000
    return new RelaySession({ url: relayUrl, signer: openSigner(keyring, sealed), network, patienceMs })
  }
}
