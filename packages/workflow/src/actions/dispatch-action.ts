import { audit } from '@waggle/access'
import type { ActionStop } from '@waggle/bridge'
import { currentAsk } from '@waggle/bridge'
import { digestOf } from '@waggle/core/digest'
import type { Action, Prisma, Transaction } from '@waggle/db'
import { callConnector } from '../connectors/call-connector.ts'
import type { RunContext } from '../engine/context.ts'
import { type RunEnded, waitFor } from '../engine/endings.ts'
import { type Authority, type Binding, firstChange, loadAuthority } from './authority.ts'
import { mayDecide } from './circumstances.ts'
import { rightsToDecide } from './request-action.ts'

type Clearance =
  { settled: Action } | { waiting: RunEnded } | { authority: Authority; args: Record<string, unknown> }

/** Each look takes the tenant's lock, so they grow rarer while a channel stays unread. */
const rosterRetrySeconds = (since: Date): number =>
  Math.min(30, Math.max(1, (Date.now() - since.getTime()) / 4000))

/** Takes a pending action as far as it can go. The call is made at most once: `dispatching` is committed before it. */
export async function dispatchAction(context: RunContext, id: string): Promise<Action> {
  const { worker, job } = context
  const clearance = await job.commit((tx) => clear(context, tx, id), { audits: true })
  if ('settled' in clearance) return clearance.settled
  if ('waiting' in clearance) throw clearance.waiting

  const { authority, args } = clearance
  const { manifest, action, name, sealedCredential: sealed } = authority
  const { kind, output, logRef } = await callConnector(worker, job.run, {
    manifest,
    name,
    action,
    args,
    sealed,
    idempotencyKey: id,
  })
  const data: Prisma.ActionUpdateInput =
    kind === 'unknown' && action.access === 'write'
      ? { state: 'reconciliation_required', logRef }
      : {
          ...(kind === 'succeeded'
            ? { state: 'succeeded' }
            : { state: 'failed', reason: 'action_failed', logRef }),
          sealedResult: worker.seal(JSON.stringify(output)),
          finishedAt: new Date(),
        }
  return job.commit((tx) => tx.action.update({ where: { id }, data }))
}

/** Runs under the tenant's lock, so no change to mapping, workflow, connector, grant, policy or mode can slip past it. */
async function clear(context: RunContext, tx: Transaction, id: string): Promise<Clearance> {
  const { worker, job, workflow } = context
  const record = await tx.action.findUniqueOrThrow({ where: { id } })
  if (record.state !== 'pending') return { settled: record }
  const ask = record.askId ? await currentAsk(tx, record.askId) : null
  const decision = ask?.answerInboxId
    ? await tx.inboxEvent.findUnique({ where: { id: ask.answerInboxId } })
    : null
  const update = (data: Prisma.ActionUpdateInput): Promise<Action> =>
    tx.action.update({ where: { id }, data: { ...data, decidedBy: decision?.subject } })
  const refuse = async (reason: ActionStop | 'signer_revoked'): Promise<Clearance> => {
    if (ask?.state === 'open')
      await tx.ask.update({ where: { id: ask.id }, data: { state: 'cancelled', closedAt: new Date() } })
    return { settled: await update({ state: 'refused', reason, finishedAt: new Date() }) }
  }
  if (ask && ask.state !== 'open' && ask.answer !== 'approved')
    return refuse(ask.answer ? 'approval_denied' : 'approval_expired')

  const authority = await loadAuthority(tx, job.run, workflow.definition.name, record)
  const args: Record<string, unknown> = JSON.parse(
    worker.keyring.open('message', record.sealedArguments ?? ''),
  )
  const change = firstChange({
    asked: record.binding as Binding,
    now: authority?.binding,
    isDeciderEntitled:
      !decision || (authority !== null && mayDecide(job, authority, decision.author, rightsToDecide(record))),
    areArgumentsIntact: digestOf(args) === record.argumentsDigest,
  })
  if (change || !authority) return refuse(change ?? 'action_changed')
  // Revoking another mapping can erase this agent's key without adding a version to this one.
  const { revokedAt } = await tx.credential.findUniqueOrThrow({ where: { pubkey: job.agent.pubkey } })
  if (revokedAt) return refuse('signer_revoked')
  if (ask?.state === 'open') return { waiting: waitFor('awaiting_approval', ask.secondsLeft) }
  if (authority.isCancelled) return { waiting: waitFor('cancelled', 0) }
  if (!authority.isRosterLive) {
    const deadline =
      ask?.expiresAt.getTime() ?? record.createdAt.getTime() + authority.policy.expiresInSeconds * 1000
    if (Date.now() >= deadline) return refuse('roster_unconfirmed')
    return { waiting: waitFor('awaiting_roster', rosterRetrySeconds(ask?.closedAt ?? record.createdAt)) }
  }

  // An approver who was told that it would only be recorded has approved no more than that.
  if (record.access === 'write' && (record.mode === 'observe' || authority.mode === 'observe')) {
    return { settled: await update({ state: 'observed', finishedAt: new Date() }) }
  }
  await update({ state: 'dispatching', dispatchedAt: new Date() })
  await audit(
    tx,
    { tenantId: record.tenantId, actor: { kind: 'agent', name: job.agent.name, projectId: null } },
    {
      action: 'action.dispatch',
      target: id,
      appId: record.appId,
      detail: {
        action: `${record.connector}.${record.action}`,
        run: job.run.id,
        approvedBy: decision?.subject ?? null,
        decision: decision?.eventId ?? null,
      },
    },
  )
  return { authority, args }
}
