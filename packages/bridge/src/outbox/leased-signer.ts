import { type AgentProfile, asRelayError, type RelaySession } from '@waggle/buzz'
import { statement } from '@waggle/db'
import { prepared } from '@waggle/db/prepared'
import { leaseIsFree } from '../processes.ts'
import { publishProfile } from '../relay-requests/set-up.ts'
import type { BorrowedSession, SignerAddress } from '../sessions.ts'
import type { ReasonCode } from '../vocabulary.ts'
import type { RelayWorker } from '../worker.ts'

export interface SignerLease extends SignerAddress {
  id: string
  pubkey: string
  active: boolean
  profile: AgentProfile
  publisherState: string | null
  publisherFault: string | null
}

/** A signer that has left every mapping is still leased until its pending parts are settled. */
export const leaseSigners = prepared<[processId: string], SignerLease>(`
  WITH needed AS (
    SELECT * FROM "Signer" s
    WHERE active OR EXISTS (SELECT FROM "OutboxPart" WHERE "signerId" = s.id AND state = 'pending' OFFSET 0)
  ), taken AS (
    UPDATE "Signer" SET "leaseOwner" = $1, "publisherState" = NULL, "publisherFault" = NULL WHERE id IN (
      SELECT id FROM "Signer" WHERE id IN (SELECT id FROM needed)
        AND "leaseOwner" IS DISTINCT FROM $1 AND ${leaseIsFree('"leaseOwner"')} FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING id
  )
  SELECT s.id, s.pubkey, s.active, s.profile, s."relayUrl", s."publisherState", s."publisherFault",
    k.id AS "credentialId", k.revision, k.sealed
  FROM needed s JOIN "Credential" k ON k.id = s."credentialId"
  WHERE s."leaseOwner" = $1 OR s.id IN (SELECT id FROM taken)`)

const storeReport = statement<[id: string, processId: string, state: string, fault: string | null]>(`
  UPDATE "Signer" SET "publisherState" = $3, "publisherFault" = $4, "publisherStateAt" = now() WHERE id = $1 AND "leaseOwner" = $2`)

export async function reportSigner(
  { db, log, processId }: RelayWorker,
  lease: SignerLease,
  state: string,
  fault: ReasonCode | null,
): Promise<void> {
  if (state === lease.publisherState && fault === lease.publisherFault) return
  await storeReport(db, lease.id, processId, state, fault)
  if (fault) log.warn('a signer cannot publish', { pubkey: lease.pubkey, fault })
}

const PROFILE_RETRY_MS = 30_000

/** A key that this process publishes with. */
export class LeasedSigner {
  readonly #releasing = new AbortController()
  typedAt = Number.NEGATIVE_INFINITY
  #isWaiting = false
  #announced = ''
  #announceAt = 0

  private constructor(
    private readonly worker: RelayWorker,
    public lease: SignerLease,
    /** Null once the key is revoked. */
    private readonly borrowed: BorrowedSession | null,
  ) {}

  /** Null if this host cannot open the key. */
  static open(worker: RelayWorker, lease: SignerLease): LeasedSigner | null {
    if (!lease.sealed) return new LeasedSigner(worker, lease, null)
    const borrowed = worker.sessions.borrow(lease)
    return borrowed && new LeasedSigner(worker, lease, borrowed)
  }

  get isReleased(): boolean {
    return this.#releasing.signal.aborted
  }

  get session(): RelaySession | null {
    return this.borrowed?.session ?? null
  }

  /** Calls back once, when the relay can next be sent to. */
  whenReady(callback: () => void): void {
    const { session } = this
    if (!session || this.#isWaiting) return
    this.#isWaiting = true
    const { signal } = this.#releasing
    const waiting = session.whenConnected(signal).then(() => session.quotas.messages.whenRoom(signal))
    waiting.then(
      () => {
        this.#isWaiting = false
        callback()
      },
      () => {},
    )
  }

  async tick(): Promise<void> {
    const { session, lease, worker } = this
    if (session?.info && lease.active) this.#announce(session)
    const fault = session ? (session.failure?.fault ?? null) : 'signer_revoked'
    if (!fault && !session?.info) return
    const state = fault ? 'down' : session?.quotas.messages.room() ? 'live' : 'waiting_for_quota'
    await reportSigner(worker, lease, state, fault)
  }

  release(): void {
    this.#releasing.abort()
    this.borrowed?.release()
  }

  /** Without its profile and agent record, Buzz Desktop would not let anyone mention the agent. */
  #announce(session: RelaySession): void {
    const { profile, pubkey } = this.lease
    const wanted = JSON.stringify(profile)
    if (wanted === this.#announced || performance.now() < this.#announceAt) return
    this.#announceAt = performance.now() + PROFILE_RETRY_MS
    const announce = async (): Promise<void> => {
      await publishProfile(session, profile)
      this.#announced = wanted
      this.#announceAt = 0
    }
    announce().catch((error: unknown) => {
      if (this.isReleased) return
      this.worker.log.warn('a profile could not be published', { pubkey, fault: asRelayError(error).fault })
    })
  }
}
