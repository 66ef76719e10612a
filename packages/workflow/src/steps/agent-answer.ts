import { isBlank } from '@waggle/bridge'
import { fill, projectOf, type RunContext } from '../engine/context.ts'
import { fail } from '../engine/endings.ts'
import { valueProblem } from '../json-schema.ts'
import { conversationOf, identityOf } from '../models/conversation.ts'
import { parseModelJson } from '../models/judge.ts'
import type { Turn } from '../models/messages.ts'
import type { AgentStep } from './agent.ts'

export interface AgentAnswer {
  text: string
  output: unknown
}

/** What a model and an ACP agent are both told. */
export async function briefingFor(
  context: RunContext,
  { instructions, prompt, output }: AgentStep,
): Promise<{ system: string; turns: Turn[] }> {
  const system = [
    identityOf(context.job),
    !prompt && "Answer the last message. Each of the others' messages starts with its author's name.",
    instructions && fill(context, instructions),
    output && `Your final text must be only JSON that meets this schema: ${JSON.stringify(output)}`,
  ]
  const turns: Turn[] = prompt
    ? [{ role: 'user', content: fill(context, prompt) }]
    : await conversationOf(context.job)
  return { system: system.filter(Boolean).join('\n'), turns }
}

/** The answer, or what is wrong with its JSON. */
export function readAnswer(
  { output: schema }: AgentStep,
  text: string,
  isCutShort: boolean,
): AgentAnswer | { problem: string } {
  if (isBlank(text)) throw fail('empty_answer')
  if (!schema)
    return { text: isCutShort ? `${text}\n\n_Cut short at the output limit._` : text, output: null }
  const output = parseModelJson(text)
  const problem = output === undefined ? 'it is not JSON' : valueProblem(schema, output)
  return problem ? { problem } : { text, output }
}

/** In a project's channel, what to tell an agent whose answer cites or quotes what the project does not hold. */
export async function repairRequest(
  context: RunContext,
  { text, output }: AgentAnswer,
): Promise<string | null> {
  const project = output === null && projectOf(context)
  const problems = project ? await context.desk.problemsIn(project, context.job, text) : []
  if (problems.length === 0) return null
  return `Your answer has not been sent. Correct or remove these, and give the whole answer again:\n${problems.slice(0, 50).join('\n')}`
}
