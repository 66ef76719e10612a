import { setTimeout as sleep } from 'node:timers/promises'
import {
  type BorrowedSession,
  leaseIsFree,
  type RelayWorker,
  type SignerAddress,
  type Stage,
  sessionKey,
} from '@waggle/bridge'
import { RelayError } from '@waggle/buzz'
import { isRefusal } from '@waggle/core/errors'
import { backoffMs, Pump } from '@waggle/core/loop'
import { statement } from '@waggle/db'
import type { CanvasTarget } from '@waggle/design'
import { RelayCanvas } from './revisions.ts'
import { type CanvasFault, CanvasSync, type SyncOutcome } from './sync.ts'

const MAX_AT_ONCE = 8
/** Of a key's 300 requests a minute, these are left for intake, which must not wait behind an index. */
const HTTP_RESERVE = 100
/** At the default interval, a busy project gets a revision every five seconds. */
const WRITES_PER_INTERVAL = 4
const GRACE_MS = 2000

/** The index names the channel, so it waits until intake has asked the relay what that is called. */
const claimDue = statement<
  [processId: string, busy: string[], seconds: number, limit: number],
  CanvasTarget
>(`
  WITH claimed AS (
    UPDATE "CanvasPublication" SET "leaseOwner" = $1 WHERE "channelId" IN (
      SELECT b."channelId" FROM "CanvasPublication" b JOIN "CanvasTarget" t USING ("channelId")
        JOIN "Channel" c ON c.id = b."channelId"
      WHERE b."channelId" <> ALL($2::uuid[]) AND (b."leaseOwner" = $1 OR ${leaseIsFree('b."leaseOwner"')})
        AND b."notBefore" <= now() AND c."pausedAt" IS NULL AND (c.name IS NOT NULL OR c."readerState" IN ('live', 'down'))
        AND (b."seenMarker" IS DISTINCT FROM t."currentMarker" OR b.fault IS NOT NULL
          OR b."notBefore" < now() - make_interval(secs => $3))
      ORDER BY b."notBefore" LIMIT $4 FOR NO KEY UPDATE OF b SKIP LOCKED)
    RETURNING "channelId")
  SELECT * FROM "CanvasTarget" WHERE "channelId" IN (SELECT "channelId" FROM claimed)`)

/** Any of the channel's agents will do, but one that the relay lists as a member is best. */
const selectSigner = statement<[channelId: string], SignerAddress & { agentKeys: string[] }>(`
  SELECT k.id AS "credentialId", k.revision, k.sealed, s."relayUrl",
    c."formerKeys" || ARRAY(SELECT jsonb_object_keys(c."mappedAt")) AS "agentKeys"
  FROM "Channel" c JOIN "Signer" s ON s.community = c.community AND c."mappedAt" ? s.pubkey
    JOIN "Credential" k ON k.id = s."credentialId"
  WHERE c.id = $1 AND k.sealed IS NOT NULL
  ORDER BY coalesce(c.roster ? s.pubkey, false) DESC, s.id LIMIT 1`)

const release = statement<
  [channelId: string, processId: string, seenMarker: string | null, fault: string | null, waitSeconds: number]
>(`
  UPDATE "CanvasPublication" SET "leaseOwner" = NULL, "seenMarker" = $3, fault = $4,
    failures = CASE WHEN $4::text IS NULL THEN 0 ELSE failures + 1 END, "notBefore" = now() + make_interval(secs => $5)
  WHERE "channelId" = $1 AND "leaseOwner" = $2`)

/** Keeps the Canvas of each project's channel in step with its records, and looks for other people's edits. */
export class CanvasPublisher implements Stage {
  readonly #inFlight = new Map<string, Promise<void>>()
  /** Kept between turns, since a session remembers how much of its quota is spent. */
  readonly #sessions = new Map<string, BorrowedSession & { usedAt: number }>()
  readonly #claiming = new Pump(
    () => this.#claim(),
    (error) => this.worker.log.failure('Canvases could not be claimed', error),
  )

  constructor(private readonly worker: RelayWorker) {}

  async tick(): Promise<void> {
    this.wake()
    const idleMs = 60_000 + 2 * this.#intervalMs
    for (const [key, borrowed] of this.#sessions) {
      if (performance.now() - borrowed.usedAt < idleMs) continue
      this.#sessions.delete(key)
      borrowed.release()
    }
  }

  wake(): void {
    this.#claiming.wake()
  }

  async stop(): Promise<void> {
    await this.#claiming.stop()
    await Promise.race([Promise.all(this.#inFlight.values()), sleep(GRACE_MS, undefined, { ref: false })])
    for (const borrowed of this.#sessions.values()) borrowed.release()
  }

  get #intervalMs(): number {
    return this.worker.settings.WAGGLE_RECONCILE_SECONDS * 1000
  }

  async #claim(): Promise<undefined> {
    const { db, processId, log } = this.worker
    const busy = [...this.#inFlight.keys()]
    for (const target of await claimDue(
      db,
      processId,
      busy,
      this.#intervalMs / 1000,
      MAX_AT_ONCE - busy.length,
    )) {
      const turn = this.#takeTurn(target)
        .catch((error: unknown) => void log.failure('a Canvas could not be released', error))
        .finally(() => {
          this.#inFlight.delete(target.channelId)
          this.wake()
        })
      this.#inFlight.set(target.channelId, turn)
    }
  }

  async #takeTurn(target: CanvasTarget): Promise<void> {
    const { db, processId, log } = this.worker
    const gapMs = this.#intervalMs / WRITES_PER_INTERVAL
    const outcome = await this.#sync(target).catch((error: unknown) => ({
      fault: this.#faultOf(error),
      hasWritten: false,
    }))
    if (!outcome)
      return void (await release(db, target.channelId, processId, null, target.fault, gapMs / 1000))
    const { fault, hasWritten } = outcome
    if (fault && fault !== target.fault)
      log.warn('a Canvas could not be published', { channel: target.uuid, fault })
    const waitMs = fault ? backoffMs(target.failures + 1, gapMs, this.#intervalMs) : hasWritten ? gapMs : 0
    await release(db, target.channelId, processId, target.currentMarker, fault, waitMs / 1000)
  }

  /** Null if the key has no quota to spare. */
  async #sync(target: CanvasTarget): Promise<SyncOutcome | null> {
    const [signer] = await selectSigner(this.worker.db, target.channelId)
    if (!signer) return { fault: 'no_signer', hasWritten: false }
    const key = sessionKey(signer)
    const borrowed = this.#sessions.get(key) ?? this.worker.sessions.borrow(signer)
    if (!borrowed) return { fault: 'signer_unreadable', hasWritten: false }
    this.#sessions.set(key, { ...borrowed, usedAt: performance.now() })
    if (borrowed.session.quotas.http.room(HTTP_RESERVE) === 0) return null
    return new CanvasSync(
      this.worker,
      target,
      new RelayCanvas(borrowed.session, target.uuid, signer.agentKeys),
    ).run()
  }

  #faultOf(error: unknown): CanvasFault {
    if (error instanceof RelayError) return error.fault
    if (isRefusal(error) && error.code === 'invalid') return 'unrenderable'
    this.worker.log.failure('a Canvas could not be published', error)
    return 'internal'
  }
}
