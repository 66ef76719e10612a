import { readReport } from '@waggle/bridge'
import { z } from 'zod'
import { id, template } from '../definition/fields.ts'
import { defineStep } from '../definition/step-type.ts'
import { fill, projectOf, type RunContext } from '../engine/context.ts'
import { end } from '../engine/endings.ts'

const MAX_MARKS = 20

const schema = z.strictObject({
  id,
  type: z.literal('reply'),
  text: template("The run's one final reply."),
  outcome: z.enum(['done', 'declined', 'escalated']).optional().describe('Default: done.'),
})

type ReplyStep = z.output<typeof schema>

export const reply = defineStep<ReplyStep>({
  schema: () => schema,
  results: [],
  templates: ({ text }) => ({ text }),
  subject: ({ outcome }) => outcome,
  flow: 'replies',
  run: endWithReply,
})

async function endWithReply(context: RunContext, step: ReplyStep): Promise<never> {
  const { job, desk } = context
  const text = fill(context, step.text)
  const project = projectOf(context)
  const problems = project ? await desk.checkReply(project, job, text) : []
  const marks = problems.slice(0, MAX_MARKS).map((problem) => `\n> **Unverified:** ${problem}`)
  if (problems.length > MAX_MARKS) marks.push(`\n> And ${problems.length - MAX_MARKS} more.`)
  throw end(
    step.outcome ?? (job.run.parentId ? readReport(text) : 'done'),
    marks.length > 0 ? `${text}\n${marks.join('')}` : text,
  )
}
