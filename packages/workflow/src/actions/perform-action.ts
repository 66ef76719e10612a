import type { ReasonCode } from '@waggle/bridge'
import { canonicalJson, digestOf } from '@waggle/core/digest'
import type { Action, Transaction } from '@waggle/db'
import { callConnector } from '../connectors/call-connector.ts'
import type { RunContext } from '../engine/context.ts'
import { end, fail, waitFor } from '../engine/endings.ts'
import { valueProblem } from '../json-schema.ts'
import { loadAuthority } from './authority.ts'
import { dispatchAction } from './dispatch-action.ts'
import { type Intent, lineageOf, type Requested, requestAction } from './request-action.ts'
import { MAX_SHOWN_ARGUMENT_BYTES, showArguments } from './request-text.ts'

export type ActionResult =
  | { status: 'succeeded' | 'observed'; output: unknown }
  | { status: 'refused' | 'failed'; reason: ReasonCode; output: unknown }
  /** A read that was allowed outright, and did not work. */
  | { status: 'unreadable'; output: unknown; logRef: string | undefined; isTransient: boolean }
  | { status: 'invalid'; problem: string }

/** The one way to a connector, whether a step names the action or a model picks it. */
export async function performAction(
  context: RunContext,
  key: string,
  reference: string,
  given: unknown,
): Promise<ActionResult> {
  if (holdsNonFinite(given)) return { status: 'invalid', problem: 'a number is infinite, or not a number' }
  const [connector = '', action = ''] = reference.split('.')
  const args: Record<string, unknown> = JSON.parse(canonicalJson(given))
  // Two equal calls at once are one action, as two in a row are.
  const identity = reference + digestOf(args)
  const performing =
    context.actionsUnderWay.get(identity) ??
    perform(context, { key, connector, action, args }).finally(() => context.actionsUnderWay.delete(identity))
  context.actionsUnderWay.set(identity, performing)
  return performing
}

function holdsNonFinite(value: unknown): boolean {
  if (typeof value === 'number') return !Number.isFinite(value)
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsNonFinite)
}

async function perform(context: RunContext, intent: Intent): Promise<ActionResult> {
  const { worker, job, workflow } = context
  let record = await earlierRecord(context, worker.db.prisma, intent)
  if (!record) {
    const { action: name, args } = intent
    const authority = await loadAuthority(worker.db, job.run, workflow.definition.name, intent)
    if (!authority) throw fail('action_missing')
    const { manifest, action, policy, binding, sealedCredential: sealed } = authority
    const problem = valueProblem(action.arguments, args)
    if (problem) return { status: 'invalid', problem }

    if (action.access === 'read' && policy.effect === 'allow' && binding.grant) {
      const { kind, output, logRef } = await callConnector(worker, job.run, {
        manifest,
        name,
        action,
        args,
        sealed,
        idempotencyKey: null,
      })
      return kind === 'succeeded'
        ? { status: kind, output }
        : { status: 'unreadable', output, logRef, isTransient: kind === 'unknown' || output === null }
    }
    if (policy.effect === 'ask' && Buffer.byteLength(showArguments(args)) > MAX_SHOWN_ARGUMENT_BYTES) {
      return {
        status: 'invalid',
        problem: `the arguments are over the ${MAX_SHOWN_ARGUMENT_BYTES} bytes that a request for approval can show`,
      }
    }
    // Looked for again under the tenant's lock: another handoff to this agent may be asking for the same write.
    const requested = await job.commit(
      async (tx): Promise<Requested> => {
        const earlier = await earlierRecord(context, tx, intent)
        return earlier ? { record: earlier, ask: null } : requestAction(context, tx, intent, authority)
      },
      { audits: true },
    )
    if (requested.ask) throw waitFor('awaiting_approval', requested.ask.secondsLeft)
    record = requested.record
  }
  context.hasEffects = true
  if (record.lineage !== lineageOf(job.run)) {
    if (record.state === 'pending') throw waitFor('awaiting_approval', 2)
    if (record.state === 'dispatching') throw waitFor('awaiting_delegate', 1)
    context.borrowedActionIds.push(record.id)
  }
  return resultOf(context, record.state === 'pending' ? await dispatchAction(context, record.id) : record)
}

/**
 * This very call, from before the run waited; or, from this run or one that it retries, the same step or the same
 * write. One that a failed run left undispatched does not count, so that a retry can ask again. A task that is handed
 * over again makes a new run, so the same write also counts if this agent has sent it, or is about to, anywhere in the request.
 */
async function earlierRecord(
  { job: { run } }: RunContext,
  tx: Transaction,
  { key, connector, action, args }: Intent,
): Promise<Action | undefined> {
  const records = await tx.action.findMany({
    where: { inboxId: run.inboxId, connector, action },
    orderBy: { id: 'asc' },
  })
  const stillStands = ({ runId, dispatchedAt, state, reason }: Action): boolean =>
    runId === run.id || dispatchedAt !== null || state === 'observed' || reason === 'approval_denied'
  const wasSentByAgent = ({ lineage, dispatchedAt, state }: Action): boolean =>
    (dispatchedAt !== null || state === 'pending') &&
    lineage.startsWith(lineageOf({ agent: run.agent, step: '' }))
  const digest = digestOf(args)
  const isSameWrite = ({ access, argumentsDigest }: Action): boolean =>
    access === 'write' && argumentsDigest === digest

  const own = records.filter((record) => record.lineage === lineageOf(run) && stillStands(record))
  const samePlace = own.filter((record) => record.key === key)
  const match =
    samePlace.find(({ runId, argumentsDigest }) => runId === run.id || argumentsDigest === digest) ??
    [...own, ...records.filter(wasSentByAgent)].find(isSameWrite)
  if (!match && samePlace.some(({ access, dispatchedAt }) => access === 'write' && dispatchedAt)) {
    // Sending it would do the step twice, and reusing its result would report what was never asked for.
    throw end(
      'escalated',
      'I stopped here: an earlier try has already sent this action, with other arguments.',
    )
  }
  return match
}

function resultOf({ worker }: RunContext, { state, reason, sealedResult }: Action): ActionResult {
  const output: unknown = sealedResult && JSON.parse(worker.keyring.open('message', sealedResult))
  if (state === 'succeeded' || state === 'observed') return { status: state, output }
  if (state === 'refused' || state === 'failed')
    return { status: state, reason: reason as ReasonCode, output }
  // Nothing that follows could be trusted, and a model must not be left to try again.
  throw end(
    'escalated',
    'I stopped here, because I cannot tell whether an action took effect.',
    'reconciliation_required',
  )
}
