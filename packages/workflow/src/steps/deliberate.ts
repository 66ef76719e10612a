import { isBlank } from '@waggle/bridge'
import { nameSchema } from '@waggle/core/names'
import { z } from 'zod'
import { id, judge, template } from '../definition/fields.ts'
import { defineStep } from '../definition/step-type.ts'
import type { StepNotes } from '../engine/checkpoints.ts'
import { checkpointed, fill, type RunContext } from '../engine/context.ts'
import { fail, mostPressing, RunEnded, together } from '../engine/endings.ts'
import { identityOf } from '../models/conversation.ts'
import { messageOf } from '../models/messages.ts'
import { actionSchema } from './action.ts'
import { routesFor } from './routes.ts'
import { toolSchema } from './tool.ts'
import { type Case, type Finding, showEvidence, verify } from './verifiers.ts'

const schema = z.strictObject({
  id,
  type: z.literal('deliberate'),
  question: template('The question.').default('{{ message.text }}'),
  gather: z
    .array(z.discriminatedUnion('type', [toolSchema, actionSchema]))
    .max(10)
    .default([])
    .describe('Lookups whose results are the evidence.'),
  models: z.array(nameSchema).min(1).max(8),
  ask: z
    .enum(['all', 'in_turn'])
    .default('all')
    .describe('Fan out and take the best, or stop at the first that passes.'),
  verifiers: z
    .array(
      z.discriminatedUnion('type', [
        z
          .strictObject({ type: z.literal('citations') })
          .describe('It cites evidence as [ID], and only evidence that was gathered.'),
        z
          .strictObject({ type: z.literal('quotations') })
          .describe('Whatever it puts in quotation marks is in the evidence.'),
        judge.extend({ type: z.literal('judge') }),
      ]),
    )
    .min(1)
    .max(8),
})

export type DeliberateStep = z.output<typeof schema>

export const deliberate = defineStep<DeliberateStep>({
  schema: () => schema,
  results: ['text', 'verified', 'model', 'receipt'],
  templates: ({ question, verifiers }) => ({ question, verifiers }),
  problems: ({ gather, verifiers }) => ({
    gather:
      gather.length === 0 &&
      verifiers.some(({ type }) => type !== 'judge') &&
      'must have a lookup, since a verifier checks the answer against the evidence',
  }),
  names: ({ models, verifiers }) => ({
    models: [...models, ...verifiers.map((verifier) => ('model' in verifier ? verifier.model : undefined))],
  }),
  subject: ({ models }) => models.join(', '),
  arms: ({ gather }) => [{ place: ['gather'], label: 'Evidence', steps: gather }],
  async run(context, step): Promise<Deliberation> {
    await together(step.gather.map((lookup) => context.engine.runSteps(context, [lookup])))
    return checkpointed(chooseAnswer)(context, step)
  },
})

interface Candidate {
  model: string
  text: string
  findings: Finding[]
  passed: boolean
  /** Why the model gave no answer. */
  failure?: RunEnded
}

interface Deliberation {
  text: string
  verified: boolean
  model: string
  /** One line on the evidence, the models and the verifiers. */
  receipt: string
}

/** Its lookups have run by now, as steps of this run. */
async function chooseAnswer(
  context: RunContext,
  step: DeliberateStep,
  notes: StepNotes,
): Promise<Deliberation> {
  const evidence = Object.fromEntries(
    step.gather.map(({ id }) => [id, (context.scope.steps[id] as { output: unknown }).output]),
  )
  const matter = { question: fill(context, step.question), evidence }
  const routes = await routesFor(context, step)

  const candidates: Candidate[] = []
  const others = [...new Set(step.models)].filter((model) => model !== routes.proven)
  const rounds = [
    ...(routes.proven ? [[routes.proven]] : []),
    ...(step.ask === 'all' ? [others] : others.map((model) => [model])),
  ]
  for (const models of rounds) {
    if (candidates.some(({ passed }) => passed)) break
    candidates.push(...(await together(models.map((model) => consult(context, step, matter, model)))))
  }

  const merit = ({ passed, findings }: Candidate): number =>
    (passed ? 100 : 0) + findings.reduce((sum, { score }) => sum + score, 0)
  const answered = candidates.filter(({ failure }) => !failure)
  const [best] = answered.toSorted((a, b) => merit(b) - merit(a))
  if (!best) throw mostPressing(candidates.map(({ failure }) => failure))
  await routes.record(answered)

  const isRouteReused = best.model === routes.proven && best.passed
  notes.detail = {
    evidence: Object.keys(evidence),
    chosen: best.model,
    verified: best.passed,
    isRouteReused,
    candidates: candidates.map(({ model, findings, failure }) => ({ model, findings, answered: !failure })),
  }
  const checks = best.findings
    .map(({ verifier, passed }) => `${verifier} ${passed ? 'passed' : 'failed'}`)
    .join(', ')
  const asked = isRouteReused ? 'a proven route' : `asked ${candidates.map(({ model }) => model).join(', ')}`
  return {
    text: best.passed ? best.text : `**Unverified:** no answer passed its checks.\n\n${best.text}`,
    verified: best.passed,
    model: best.model,
    receipt: `Evidence: ${Object.keys(evidence).join(', ') || 'none'}. Answer by ${best.model} (${asked}). Checks: ${checks}.`,
  }
}

/** One model that is down or limited does not stop the others. */
async function consult(
  context: RunContext,
  step: DeliberateStep,
  matter: Case,
  model: string,
): Promise<Candidate> {
  const key = `${step.id}/${model}`
  try {
    const text = await context.checkpoints.run(key, 'turn', async (notes) => {
      const turn = await context.engine.askModel(context, notes, {
        model,
        system: `${identityOf(context.job)}\nAnswer from the evidence, and cite each piece that you use by its label, such as [label]. Quote only its exact words. If it does not settle the question, say so.`,
        messages: [
          messageOf({
            role: 'user',
            content: `Evidence:\n${showEvidence(matter) || 'none'}\n\nQuestion: ${matter.question}`,
          }),
        ],
      })
      if (isBlank(turn.text)) throw fail('empty_answer')
      return turn.text
    })
    const findings = await together(
      step.verifiers.map((verifier, index) => verify(context, `${key}/${index + 1}`, verifier, matter, text)),
    )
    return { model, text, findings, passed: findings.every(({ passed }) => passed) }
  } catch (error) {
    if (error instanceof RunEnded) return { model, text: '', findings: [], passed: false, failure: error }
    throw error
  }
}
