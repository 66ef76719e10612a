import { groupBy } from '@waggle/core/collections'
import { prepared } from '@waggle/db/prepared'
import { loadChannels } from '../admission/channel-state.ts'
import { leaseIsFree } from '../processes.ts'
import { type SignerAddress, sessionKey } from '../sessions.ts'
import type { RelayWorker, Stage } from '../worker.ts'
import { FollowedChannel } from './followed-channel.ts'
import { Reader } from './reader.ts'

interface Lease {
  id: string
  /** Changes when the channel's mapping, or any of its tenant's signers, does. */
  edition: string
  isNew: boolean
  needsHistory: boolean
}

const leaseChannels = prepared<[processId: string], Lease>(`
  WITH taken AS (
    UPDATE "Channel" SET "leaseOwner" = $1, "readerState" = NULL, "readerFault" = NULL WHERE id IN (
      SELECT id FROM "Channel" WHERE active AND "leaseOwner" IS DISTINCT FROM $1 AND ${leaseIsFree('"leaseOwner"')}
      FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING id
  ), keys AS (
    SELECT "tenantId", sum(revision) AS revisions FROM "Credential" WHERE pubkey IS NOT NULL AND revision > 1 GROUP BY 1
  )
  SELECT c.id, concat(m.version, '/', keys.revisions) AS edition, c.id IN (SELECT id FROM taken) AS "isNew",
    c.id IN (SELECT "channelId" FROM "InboxEvent" WHERE "needsHistory") AS "needsHistory"
  FROM "Channel" c JOIN "Mapping" m ON m.id = c."mappingId" LEFT JOIN keys ON keys."tenantId" = c."tenantId"
  WHERE c.active AND (c."leaseOwner" = $1 OR c.id IN (SELECT id FROM taken))`)

/** Leases channels, and keeps a reader on each. */
export class Intake implements Stage {
  #channels = new Map<string, { edition: string; followed: FollowedChannel }>()
  readonly #readers = new Map<string, Reader>()

  constructor(private readonly worker: RelayWorker) {}

  async tick(): Promise<void> {
    const leases = await leaseChannels(this.worker.db, this.worker.processId)
    await this.#followLeased(leases)
    const channels = [...this.#channels.values()].map(({ followed }) => followed)
    const needingHistory = new Set(leases.filter(({ needsHistory }) => needsHistory).map(({ id }) => id))

    const byReader = groupBy(channels, ({ reader }) => reader && sessionKey(reader))
    for (const [key, reader] of this.#readers) {
      if (byReader.has(key)) continue
      this.#readers.delete(key)
      void reader.stop()
    }
    for (const [key, group] of byReader) {
      const signer = group[0]?.reader
      if (!key || !signer) continue
      const reader = this.#readers.get(key) ?? this.#readerFor(signer)
      if (!reader) {
        for (const channel of group) {
          channel.passFault = 'signer_unreadable'
          channel.tryNextReader()
        }
        continue
      }
      this.#readers.set(key, reader)
      reader.tick(
        group,
        group.some(({ state }) => needingHistory.has(state.id)),
      )
    }

    for (const channel of channels) await channel.report()
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#readers.values()].map((reader) => reader.stop()))
  }

  #readerFor(signer: SignerAddress): Reader | null {
    const borrowed = this.worker.sessions.borrow(signer)
    return borrowed && new Reader(this.worker, borrowed)
  }

  async #followLeased(leases: Lease[]): Promise<void> {
    const kept = new Map(
      leases.flatMap(({ id, edition, isNew }) => {
        const known = this.#channels.get(id)
        return known?.edition === edition && !isNew ? [[id, known]] : []
      }),
    )
    this.#channels = kept
    const changed = new Map(leases.filter(({ id }) => !kept.has(id)).map(({ id, edition }) => [id, edition]))
    if (changed.size === 0) return
    for (const state of await loadChannels(this.worker.db, [...changed.keys()])) {
      kept.set(state.id, {
        edition: changed.get(state.id) ?? '',
        followed: new FollowedChannel(this.worker, state),
      })
    }
  }
}
