import {
  ADVANCE,
  askForApproval,
  currentAsk,
  HOW_TO_DECIDE_GATE,
  readGateDecision,
  reportText,
} from '@waggle/bridge'
import { isRefusal } from '@waggle/core/errors'
import { circumstancesOf, deciders, mayDecide } from '../actions/circumstances.ts'
import { projectOf, type RunContext } from '../engine/context.ts'
import { end, waitFor } from '../engine/endings.ts'

const EXPIRES_IN_SECONDS = 7 * 86_400

/**
 * Puts the phase gate to the people who may decide it. Returns only if it cannot be put. Otherwise it ends the run,
 * in Waggle's own words, so that a model never announces a decision.
 */
export async function requestGate(context: RunContext, key: string): Promise<object> {
  const { worker, job, desk } = context
  const project = projectOf(context)
  if (!project) return { error: 'This channel is bound to no project, so there is no gate.' }
  const request = await context.checkpoints.run(`${key}/prepare`, 'gate', () => desk.prepareGate(project))
  if ('blockedBy' in request) return request

  const ask = await job.commit(async (tx) => {
    const earlier = await tx.ask.findUnique({ where: { runId_key: { runId: job.run.id, key } } })
    if (earlier) return currentAsk(tx, earlier.id)
    const approvers = deciders(job, await circumstancesOf(tx, job.run), [ADVANCE])
    const text = `${request.text}\n\n${HOW_TO_DECIDE_GATE}`
    const fields = { rights: [ADVANCE], barredKey: null, expiresInSeconds: EXPIRES_IN_SECONDS }
    return approvers.length > 0
      ? askForApproval(worker, tx, job, { ...fields, kind: 'gate', key, text, approvers })
      : null
  })
  if (!ask) return { error: `Nobody in this channel has ${ADVANCE}. A lead can decide in the dashboard.` }
  if (ask.state === 'open') throw waitFor('awaiting_approval', ask.secondsLeft)
  if (!ask.answerInboxId)
    throw end('declined', 'Nobody decided the gate in time. The phase is unchanged.', 'approval_expired')

  const { prisma } = worker.db
  const { author, subject, eventId, receivedAt } = await prisma.inboxEvent.findUniqueOrThrow({
    where: { id: ask.answerInboxId },
  })
  const circumstances = await circumstancesOf(prisma, job.run)
  if (!circumstances.isRosterLive) throw waitFor('awaiting_roster', 1)
  const decision = readGateDecision(await reportText(worker, ask), job.agent.displayName ?? job.agent.name)
  if (!subject || !decision || !mayDecide(job, circumstances, author, [ADVANCE])) {
    throw end(
      'declined',
      'The person who decided may no longer do so. The phase is unchanged.',
      'decider_changed',
    )
  }
  const signed = {
    isApproved: ask.answer === 'approved',
    rationale: decision.rationale,
    subject,
    eventId,
    decidedAt: receivedAt,
  }
  throw await desk.decideGate(project, request, signed).then(
    (announcement) => end('done', announcement),
    (error: unknown) =>
      isRefusal(error)
        ? end('declined', `The decision was not recorded, and the phase is unchanged. ${error.message}`)
        : error,
  )
}
