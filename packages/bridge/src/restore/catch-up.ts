import { RelayError } from '@waggle/buzz'
import { statement } from '@waggle/db'
import { loadChannels } from '../admission/channel-state.ts'
import { channelLabel } from '../operations/terms.ts'
import { leaseIsFree } from '../processes.ts'
import type { RelayWorker } from '../worker.ts'
import { endRestore } from './end-restore.ts'
import { replayChannel } from './replay.ts'

const claimRestore = statement<[tenantId: string, processId: string], { backedUpAt: Date }>(`
  UPDATE "Restore" SET "leaseOwner" = $2, fault = NULL, "faultAt" = NULL
  WHERE "tenantId" = $1 AND "resumedAt" IS NULL AND ${leaseIsFree('"leaseOwner"')} RETURNING "backedUpAt"`)

/** Returns once this worker has taken the job, or found it taken. Every step can be repeated, so a failure loses nothing. */
export async function startCatchingUp(worker: RelayWorker, tenantId: string): Promise<void> {
  const [claimed] = await claimRestore(worker.db, tenantId, worker.processId)
  if (claimed) void catchUp(worker, tenantId, claimed.backedUpAt)
}

async function catchUp(worker: RelayWorker, tenantId: string, backedUpAt: Date): Promise<void> {
  const { db, log, processId } = worker
  let faultAt: string | null = null
  try {
    const channels = await db.prisma.channel.findMany({
      where: { tenantId, active: true },
      select: { id: true, uuid: true, name: true },
    })
    for (const channel of channels) {
      faultAt = channelLabel(channel)
      for (const state of await loadChannels(db, [channel.id])) await replayChannel(worker, state, backedUpAt)
    }
    faultAt = null
    await endRestore(db, tenantId)
    log.info('resumed after a restore', { tenant: tenantId })
  } catch (error) {
    log.failure('a restore could not be resumed', error, { tenant: tenantId })
    const data = {
      leaseOwner: null,
      faultAt,
      fault: error instanceof RelayError ? error.fault : 'internal_error',
    }
    // While this process lives, nobody else can take the lease from it.
    const release = (): void => {
      db.prisma.restore
        .updateMany({ where: { tenantId, leaseOwner: processId }, data })
        .catch(() => setTimeout(release, 1000).unref())
    }
    release()
  }
}
