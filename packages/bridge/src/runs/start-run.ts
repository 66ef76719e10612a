import { lockTenant } from '@waggle/access'
import type { ClaimedEvent } from '@waggle/buzz'
import type { Transaction } from '@waggle/db'
import pLimit, { type LimitFunction } from 'p-limit'
import type { ThreadMessage } from '../intake/thread-history.ts'
import { INVOKE } from '../mappings/document.ts'
import type { MappingView } from '../mappings/view.ts'
import type { Denial } from '../vocabulary.ts'
import type { Worker } from '../worker.ts'
import type { ClaimedRun } from './claim-runs.ts'
import { type Executor, LeaseLost, type RunOutcome, unexpectedFailure } from './job.ts'
import { lockRequest } from './lock-requests.ts'
import { openHistory } from './open-history.ts'

/** Claims that end with no outcome mean that the worker died. More than this, and the run is the likely cause. */
const MAX_CLAIMS = 6
const DECLINED_TEXT = "I can't act on this: what is allowed here has changed since you asked."

const CANCELLED: RunOutcome = { kind: 'declined', text: 'This run was cancelled.', reason: 'cancelled' }

/** Checks a claimed run's authority again, and then hands it to its workflow. Never rejects. */
export async function startRun(
  worker: Worker,
  executor: Executor,
  run: ClaimedRun,
  mapping: MappingView,
  signal: AbortSignal,
): Promise<RunOutcome> {
  const without = async (outcome: RunOutcome): Promise<RunOutcome> =>
    run.hasEffects || run.retry > 0 ? { ...outcome, footnote: await executor.footnote(run) } : outcome
  try {
    const agent = mapping.agentIn(run.channelUuid, run.agent)
    const denial = authorityLost(run, mapping)
    if (run.cancelledBy) return await without(CANCELLED)
    if (denial || !agent)
      return await without({ kind: 'declined', text: DECLINED_TEXT, reason: denial ?? 'agent_unmapped' })
    if (run.attempts > MAX_CLAIMS) return await without({ kind: 'failed', fault: 'crashed' })

    return await executor.execute({
      run,
      mapping,
      agent,
      signal,
      message: () => openMessage(worker, run),
      history: () => openHistory(worker, run, agent.pubkey),
      commit: (write, options) => commitUnderLease(worker, run, write, options?.audits),
    })
  } catch (error) {
    return unexpectedFailure(worker, { run, signal }, error)
  }
}

/** These wait for their tenant's lock here, since waiting in the database would take every connection from other tenants. */
const auditingByTenant = new Map<string, LimitFunction>()

function commitUnderLease<Result>(
  { db }: Worker,
  run: ClaimedRun,
  write: (tx: Transaction) => Promise<Result>,
  audits = false,
): Promise<Result> {
  const commit = (): Promise<Result> =>
    db.prisma.$transaction(async (tx) => {
      if (audits) await lockTenant(tx, run.tenantId)
      await lockRequest(tx, run.id)
      const held = await tx.$executeRaw`
      SELECT FROM "Run" WHERE id = ${run.id}::uuid AND "leaseToken" = ${run.leaseToken}::uuid FOR NO KEY UPDATE`
      if (held === 0) throw new LeaseLost()
      return write(tx)
    })
  if (!audits) return commit()
  const oneAtATime = auditingByTenant.get(run.tenantId) ?? pLimit(1)
  auditingByTenant.set(run.tenantId, oneAtATime)
  return oneAtATime(commit)
}

function authorityLost(
  { mappingStatus, channelUuid, agent, revokedKey, requester, requesterRole }: ClaimedRun,
  mapping: MappingView,
): Denial | null {
  if (mappingStatus !== 'active') return `mapping_${mappingStatus}`
  if (mapping.agentIn(channelUuid, agent)?.pubkey === revokedKey) return 'signer_revoked'
  return mapping.denial(channelUuid, requester, requesterRole !== null, INVOKE)
}

function openMessage({ keyring }: Worker, { sealedEvent }: ClaimedRun): ThreadMessage {
  const { id, pubkey, created_at, content }: ClaimedEvent = JSON.parse(keyring.open('message', sealedEvent))
  return { id, author: pubkey, stamp: created_at, text: content }
}
