import type { JSONValue, LanguageModelV3ToolResultPart } from '@ai-sdk/provider'
import { nameSchema } from '@waggle/core/names'
import { z } from 'zod'
import { actionName, count, deadlineSeconds, delegateName, id, template } from '../definition/fields.ts'
import { defineStep, type Step } from '../definition/step-type.ts'
import type { StepNotes } from '../engine/checkpoints.ts'
import { checkpointed, type RunContext } from '../engine/context.ts'
import { fail, together } from '../engine/endings.ts'
import { schemaProblem } from '../json-schema.ts'
import type { ModelTurn } from '../models/ask-model.ts'
import { messageOf, type ToolCall } from '../models/messages.ts'
import { runAcpStep } from './acp-agent.ts'
import { type AgentAnswer, briefingFor, readAnswer, repairRequest } from './agent-answer.ts'
import { type Callable, everythingOffered } from './agent-tools.ts'

const MAX_CALLS_PER_TURN = 16
const MAX_RESULT_CHARACTERS = 200_000

const schema = z.strictObject({
  id,
  type: z.literal('agent'),
  model: nameSchema
    .optional()
    .describe("Default: the agent's model in the mapping, or else the one called default."),
  acp: nameSchema
    .optional()
    .describe("An ACP agent from the deployment's configuration, instead of a model."),
  instructions: template("Added to the agent's own instructions.").optional(),
  prompt: template('What it is asked. Default: the message, after its thread.').optional(),
  tools: z.array(nameSchema).max(64).default([]).describe('Tools that it may call.'),
  actions: z
    .array(actionName)
    .max(64)
    .default([])
    .describe('Connector actions that it may call, under their policies.'),
  delegates: z.array(delegateName).max(32).default([]).describe('Agents that it may hand work to.'),
  preparesGates: z
    .boolean()
    .default(false)
    .describe("Lets it put the channel's project's phase gate to a person."),
  output: z
    .record(z.string(), z.json())
    .optional()
    .describe('A JSON Schema that its answer must meet, read as steps.ID.output.'),
  maxSteps: count(1, 100, 12, 'The most model turns.'),
  maxTokens: count(1, 20_000_000, 500_000, 'No new turn starts once this many tokens have been used.'),
  timeoutSeconds: count(
    1,
    7200,
    900,
    'The most working time. Waiting for approvals and delegates does not count.',
  ),
  deadlineSeconds,
})

export type AgentStep = z.output<typeof schema>

export const isAgentStep = (step: Step): step is AgentStep => step.type === 'agent'

export const agent = defineStep<AgentStep>({
  schema: () => schema,
  results: ['text', 'output'],
  templates: ({ instructions, prompt }) => ({ instructions, prompt }),
  problems: ({ output, acp, model, preparesGates, actions, delegates }) => ({
    output: output && schemaProblem(output),
    // An ACP session could not be put aside while a person decides.
    acp:
      acp &&
      (model || preparesGates || actions.length > 0 || delegates.length > 0) &&
      'cannot go with model, actions, delegates or preparesGates; use an action or handoff step after it',
  }),
  names: ({ model, acp, tools, actions }) => ({ models: [model], acpAgents: [acp], tools, actions }),
  subject: ({ acp, model }) => acp ?? model,
  run: checkpointed(runAgentStep),
})

/** The tool loop. Each turn and each call has a checkpoint, so the run can wait at any one of them. */
async function runAgentStep(context: RunContext, step: AgentStep, notes: StepNotes): Promise<AgentAnswer> {
  if (step.acp) return runAcpStep(context, step, step.acp, notes)
  const { system, turns } = await briefingFor(context, step)
  const tools = await everythingOffered(context, step)
  const messages = turns.map(messageOf)
  let tokens = 0
  let lastTurn = step.maxSteps
  let hasHadRepair = false
  let timeoutMs = step.timeoutSeconds * 1000

  for (let number = 1; number <= lastTurn; number++) {
    if (tokens >= step.maxTokens) throw fail('token_limit')
    if (timeoutMs <= 0) throw fail('timeout')
    const key = `${step.id}/${number}`
    const startedAt = new Date()
    const request = { model: step.model, system, messages, tools, timeoutMs }
    const turn =
      context.checkpoints.recall<ModelTurn>(key)?.output ??
      (await context.engine.askModel(context, notes, request))
    const answer = turn.toolCalls.length > 0 ? null : readAnswer(step, turn.text, turn.isCutShort)
    let correction: string | null = null
    if (answer && 'problem' in answer)
      correction = `That does not meet the schema: ${answer.problem}. Answer again with only the JSON.`
    else if (answer) {
      const hasRoom = number < lastTurn && tokens + turn.tokens < step.maxTokens
      correction = hasRoom && !hasHadRepair ? await repairRequest(context, answer) : null
      // The last turn needs no checkpoint of its own, since the step's follows at once.
      if (!correction) return answer
      hasHadRepair = true
    }
    await context.checkpoints.run(key, 'turn', async (turnNotes) => {
      Object.assign(turnNotes, notes, { startedAt })
      Object.assign(notes, { inputTokens: 0, outputTokens: 0 })
      return turn
    })

    messages.push(turn.message)
    // A retry goes on from the turns that it took over, with limits of its own. Otherwise it would stop where they did.
    if (context.checkpoints.isInherited(key)) lastTurn++
    else {
      tokens += turn.tokens
      timeoutMs -= turn.ms
    }
    if (correction) messages.push(messageOf({ role: 'user', content: correction }))
    // No model would read the results of a last turn's calls, so they are not made.
    if (turn.toolCalls.length === 0 || number === lastTurn) continue
    const calledAt = performance.now()
    const results = turn.toolCalls.map((call, index) =>
      answerCall(context, tools, call, `${key}/${index + 1}`, index),
    )
    messages.push({ role: 'tool', content: await together(results) })
    timeoutMs -= performance.now() - calledAt
  }
  throw fail('step_limit')
}

async function answerCall(
  context: RunContext,
  tools: Callable[],
  { toolCallId, toolName, input }: ToolCall,
  key: string,
  index: number,
): Promise<LanguageModelV3ToolResultPart> {
  const resultOf = (value: unknown): LanguageModelV3ToolResultPart => ({
    type: 'tool-result',
    toolCallId,
    toolName,
    output: { type: 'json', value: value as JSONValue },
  })
  const tool = tools.find(({ name }) => name === toolName)
  if (!tool) return resultOf({ error: 'Not called: that is an unavailable tool.' })
  if (!input) return resultOf({ error: 'Not called: the arguments must be a JSON object.' })
  if (index >= MAX_CALLS_PER_TURN)
    return resultOf({ error: `Not called: at most ${MAX_CALLS_PER_TURN} calls a turn.` })
  return resultOf(
    await context.checkpoints.run(key, tool.type, async (notes) => {
      notes.detail = { name: tool.name }
      const result = await tool.call(input, key)
      return JSON.stringify(result).length > MAX_RESULT_CHARACTERS
        ? { error: 'The call was made, but its result is too large to show.' }
        : result
    }),
  )
}
