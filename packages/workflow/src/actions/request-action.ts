import {
  type ActionStop,
  askForApproval,
  DECIDE,
  predatesRestore,
  type RunJob,
  type TimedAsk,
} from '@waggle/bridge'
import { canonicalJson, digestOf } from '@waggle/core/digest'
import { newId } from '@waggle/core/ids'
import type { Action, Transaction } from '@waggle/db'
import type { RunContext } from '../engine/context.ts'
import { type Authority, firstChange, loadAuthority } from './authority.ts'
import { deciders } from './circumstances.ts'
import { requestText } from './request-text.ts'

export interface Intent {
  key: string
  connector: string
  action: string
  args: Record<string, unknown>
}

export interface Requested {
  record: Action
  ask: TimedAsk | null
}

export const lineageOf = ({ agent, step }: Pick<RunJob['run'], 'agent' | 'step'>): string =>
  `${agent}/${step}`
export const rightsToDecide = ({ connector, action }: Pick<Intent, 'connector' | 'action'>): string[] => [
  DECIDE,
  `${DECIDE}:${connector}.${action}`,
]

/** Stores the action, and with it either the reason that it is refused or, if policy asks, the request for approval. */
export async function requestAction(
  context: RunContext,
  tx: Transaction,
  intent: Intent,
  authority: Authority,
): Promise<Requested> {
  const { worker, job, workflow } = context
  const { run } = job
  const { key, connector, action, args } = intent
  const { policy, mode } = authority
  // What this run is really working under, which may be behind what is current.
  const binding = { ...authority.binding, workflow: workflow.digest, mappingVersion: run.mappingVersion }
  const barredKey = policy.selfApproval ? null : run.requester
  const rights = rightsToDecide(intent)
  const approvers = deciders(job, authority, rights).filter((pubkey) => pubkey !== barredKey)

  // Again, under the tenant's lock. From here on, any change wakes the run.
  const current = await loadAuthority(tx, run, workflow.definition.name, intent)
  const refusals: [ActionStop, boolean][] = [
    // The binding holds the roster as it is now, so it would not show that the requester has already left.
    ['scope_changed', authority.roster?.[run.requester] === undefined],
    ['not_granted', binding.grant === null],
    ['policy_denied', policy.effect === 'deny'],
    ['no_approver', policy.effect === 'ask' && approvers.length === 0],
  ]
  const reason =
    refusals.find(([, applies]) => applies)?.[0] ??
    firstChange({ asked: binding, now: current?.binding, isDeciderEntitled: true, areArgumentsIntact: true })
  const { expiresInSeconds } = policy
  const request = {
    kind: 'approval' as const,
    key,
    rights,
    barredKey,
    approvers,
    expiresInSeconds,
    text: requestText(job, intent, authority),
  }
  // Nobody is asked to approve what will not be sent.
  const mayHaveBeenSent =
    authority.action.access === 'write' &&
    mode !== 'observe' &&
    binding.grant !== null &&
    policy.effect !== 'deny' &&
    (await predatesRestore(tx, run.inboxId))
  const ask =
    !reason && !mayHaveBeenSent && policy.effect === 'ask'
      ? await askForApproval(worker, tx, job, request)
      : null

  if (!ask) await tx.run.update({ where: { id: run.id }, data: { hasEffects: true } })
  const record = await tx.action.create({
    data: {
      id: newId(),
      tenantId: run.tenantId,
      appId: run.appId,
      inboxId: run.inboxId,
      runId: run.id,
      lineage: lineageOf(run),
      key,
      connector,
      action,
      mode,
      binding,
      access: authority.action.access,
      askId: ask?.id,
      sealedArguments: worker.seal(canonicalJson(args)),
      argumentsDigest: digestOf(args),
      ...(mayHaveBeenSent
        ? { state: 'reconciliation_required', reason: 'maybe_sent', dispatchedAt: new Date() }
        : reason && { state: 'refused', reason, finishedAt: new Date() }),
    },
  })
  return { record, ask }
}
