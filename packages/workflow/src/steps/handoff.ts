import { currentAsk, handOff, REASONS, type Report, type RunJob, reportText } from '@waggle/bridge'
import { pubkeySchema } from '@waggle/buzz/identifiers'
import { z } from 'zod'
import { count, deadlineSeconds, delegateName, id, judge, template } from '../definition/fields.ts'
import { defineStep } from '../definition/step-type.ts'
import type { StepNotes } from '../engine/checkpoints.ts'
import { checkpointed, fill, type RunContext } from '../engine/context.ts'
import { end, fail, waitFor } from '../engine/endings.ts'
import { scoreAnswer } from '../models/judge.ts'

export const MAX_TASK_CHARACTERS = 15_000

const schema = z.strictObject({
  id,
  type: z.literal('handoff'),
  to: delegateName,
  task: template('All that the delegate is told.'),
  deadlineSeconds,
  score: judge.optional().describe('Has a model score the report.'),
  rounds: count(1, 5, 1, 'How often to delegate, while the score is too low.'),
})

type HandoffStep = z.output<typeof schema>

export const handoff = defineStep<HandoffStep>({
  schema: () => schema,
  results: ['outcome', 'text', 'score', 'rounds'],
  templates: ({ task, score }) => ({ task, score }),
  problems: ({ rounds, score }) => ({
    rounds: rounds > 1 && !score && 'needs a score to decide on another round',
  }),
  names: ({ score }) => ({ models: [score?.model] }),
  subject: ({ to }) => to,
  run: checkpointed(runHandoffStep),
})

export interface DelegateReport {
  outcome: Report | 'silent'
  text: string
}

/** The mapping turns a name into the one key that is asked. A delegate is an agent of this channel, and not this one. */
export function findDelegate(
  { mapping, run, agent }: RunJob,
  to: string,
): { name: string; pubkey: string; label: string } | undefined {
  const channel = mapping.channel(run.channelUuid)
  const outside = mapping.document.actors.filter(
    ({ kind, subject }) => kind === 'agent' && channel?.memberBySubject.has(subject),
  )
  const candidates = [
    ...(channel?.agents ?? []).map(({ name, pubkey, displayName = name }) => ({
      name,
      pubkey,
      label: displayName,
    })),
    ...outside.map(({ subject: name, pubkey }) => ({ name, pubkey, label: name })),
  ]
  const key = pubkeySchema.safeParse(to).data
  const matches = candidates.filter(
    ({ name, pubkey }) => pubkey !== agent.pubkey && (key ? pubkey === key : name === to),
  )
  return matches.length === 1 ? matches[0] : undefined
}

/** Hands a task over once, and makes the run wait until the delegate has reported or its deadline has passed. */
export async function delegate(
  context: RunContext,
  key: string,
  to: string,
  task: string,
  deadlineSeconds: number,
): Promise<DelegateReport> {
  const { worker, job } = context
  const ask = await job.commit(async (tx) => {
    const earlier = await tx.ask.findUnique({ where: { runId_key: { runId: job.run.id, key } } })
    if (earlier) return currentAsk(tx, earlier.id)
    const target = findDelegate(job, to)
    if (!target) throw fail('delegate_missing')
    const text = `@${target.label} ${task}\n\nReport back in this thread, beginning with Done, Declined or Escalated.`
    return handOff(worker, tx, job, { key, text, delegate: target, expiresInSeconds: deadlineSeconds })
  })
  if (!ask) throw end('escalated', `I stopped here. ${REASONS.handoff_limit.explanation}`, 'handoff_limit')
  context.hasEffects = true
  if (ask.state === 'open') throw waitFor('awaiting_delegate', ask.secondsLeft)
  return ask.answer
    ? { outcome: ask.answer as Report, text: await reportText(worker, ask) }
    : { outcome: 'silent', text: '' }
}

async function runHandoffStep(
  context: RunContext,
  step: HandoffStep,
  notes: StepNotes,
): Promise<DelegateReport & { score: number | null; rounds: number }> {
  const task = fill(context, step.task)
  if (task.length > MAX_TASK_CHARACTERS) throw fail('step_too_large')
  for (let round = 1, brief = task; ; round++) {
    const key = `${step.id}/${round}`
    const report = await context.checkpoints.run(key, 'delegate', () =>
      delegate(context, key, step.to, brief, step.deadlineSeconds),
    )
    const judge = report.outcome === 'done' ? step.score : undefined
    const verdict =
      judge && (await scoreAnswer(context, `${key}/score`, judge, { task, answer: report.text }))
    if (!verdict || verdict.passed || round === step.rounds) {
      const summary = { outcome: report.outcome, score: verdict?.score ?? null, rounds: round }
      notes.detail = summary
      return { ...summary, text: report.text }
    }
    brief = `${task}\n\nAn earlier attempt fell short: ${verdict.feedback.slice(0, 2000)}`
  }
}
