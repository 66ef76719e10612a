import { type ActionStop, DECIDE, HOW_TO_DECIDE, predatesRestore, type RunJob } from '@waggle/bridge'
import { askForApproval } from '@waggle/bridge/pipeline'
import { canonicalJson, digestOf } from '@waggle/core/digest'
import { newId } from '@waggle/core/ids'
import type { Action, Transaction } from '@waggle/db'
import type { RunContext } from '../engine/context.ts'
import { type Authority, firstChange } from './authority.ts'

export interface Intent {
  key: string
  connector: string
  action: string
  args: Record<string, unknown>
}

/** So that the request, which shows them all, is one message that a person can really read. */
export const MAX_SHOWN_ARGUMENT_BYTES = 20_000

export const lineageOf = ({ agent, step }: Pick<RunJob['run'], 'agent' | 'step'>): string =>
  `${agent}/${step}`
export const rightsToDecide = ({ connector, action }: Pick<Intent, 'connector' | 'action'>): string[] => [
  DECIDE,
  `${DECIDE}:${connector}.${action}`,
]

/** JSON in which nothing is invisible, reverses the text or could be taken for an image. */
export function showArguments(args: unknown): string {
  const escaped = (text: string): string =>
    text
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join('')
  return JSON.stringify(JSON.parse(canonicalJson(args)), null, 2).replace(
    /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zl}\p{Zp}\x7f-\x9f]|!(?=\[)/gu,
    escaped,
  )
}

/** Stores the action, and with it either the reason that it is refused or, if policy asks, the request for approval. */
export async function requestAction(
  context: RunContext,
  tx: Transaction,
  intent: Intent,
  authority: Authority,
): Promise<Action> {
  const { worker, job, workflow } = context
  const { run } = job
  const { key, connector, action, args } = intent
  const { policy, mode } = authority
  // What this run is really working under, which may be behind what is current.
  const binding = { ...authority.binding, workflow: workflow.digest, mappingVersion: run.mappingVersion }
  const barredKey = policy.selfApproval ? null : run.requester
  const rights = rightsToDecide(intent)
  const approvers = deciders(job, authority, rights).filter((pubkey) => pubkey !== barredKey)

  const refusals: [ActionStop, boolean][] = [
    // The binding holds the roster as it is now, so it would not show that the requester has already left.
    ['scope_changed', authority.roster?.[run.requester] === undefined],
    ['not_granted', binding.grant === null],
    ['policy_denied', policy.effect === 'deny'],
    ['no_approver', policy.effect === 'ask' && approvers.length === 0],
  ]
  const reason =
    refusals.find(([, applies]) => applies)?.[0] ??
    firstChange({ asked: binding, now: authority.binding, isDeciderEntitled: true, areArgumentsIntact: true })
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

  await tx.run.update({ where: { id: run.id }, data: { hasEffects: true } })
  return tx.action.create({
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
}

export function deciders(job: RunJob, circumstances: Pick<Authority, 'roster'>, rights: string[]): string[] {
  return job.mapping.document.actors
    .map(({ pubkey }) => pubkey)
    .filter((pubkey) => mayDecide(job, circumstances, pubkey, rights))
}

export function mayDecide(
  { mapping, run }: RunJob,
  { roster }: Pick<Authority, 'roster'>,
  pubkey: string,
  rights: string[],
): boolean {
  const role = roster?.[pubkey]
  return role !== 'bot' && mapping.denial(run.channelUuid, pubkey, role !== undefined, ...rights) === null
}

const ONLY_RECORDED = 'This app is in observe mode: if approved, the action is only recorded.'
const BARRED = ', who cannot decide it'

function requestText(
  { mapping, run }: RunJob,
  { connector, action, args }: Intent,
  authority: Authority,
): string {
  const { mode, policy } = authority
  const requester = mapping.actor(run.requester)?.subject
  const expiry = new Date(Date.now() + policy.expiresInSeconds * 1000)
    .toISOString()
    .slice(0, 16)
    .replace('T', ' ')
  const isOnlyRecorded = mode === 'observe' && authority.action.access === 'write'
  return [
    `**Approval needed: \`${connector}.${action}\`**\n${authority.action.description}`,
    `\`\`\`json\n${showArguments(args)}\n\`\`\``,
    ...(isOnlyRecorded ? [ONLY_RECORDED] : []),
    `Asked for by \`${requester}\`${policy.selfApproval ? '' : BARRED}. ${HOW_TO_DECIDE} At ${expiry} UTC it expires as denied.`,
  ].join('\n\n')
}

export interface ShownRequest {
  action: string | undefined
  argumentsText: string | undefined
  isOnlyRecorded: boolean
  isRequesterBarred: boolean
}

/** What a published request told its readers. The last block is the arguments, whatever the action's description holds. */
export function readRequest(text: string): ShownRequest {
  const [, action, argumentsText, terms = ''] =
    /^\*\*Approval needed: `([^`]+)`.*\n```json\n(.*)\n```\n(.*)$/s.exec(text) ?? []
  return {
    action,
    argumentsText,
    isOnlyRecorded: terms.includes(ONLY_RECORDED),
    isRequesterBarred: terms.includes(BARRED),
  }
}
