import type { JSONValue, ModelMessage, ToolResultPart } from 'ai'
import type { AgentStep } from '../definition/schema.ts'
import type { StepNotes } from '../engine/checkpoints.ts'
import type { RunContext } from '../engine/context.ts'
import { fail, together } from '../engine/endings.ts'
import { askModel, type ModelTurn } from '../models/ask-model.ts'
import { type AgentAnswer, briefingFor, readAnswer, repairRequest } from './agent-answer.ts'
import { type Callable, everythingOffered } from './agent-tools.ts'

const MAX_CALLS_PER_TURN = 16
const MAX_RESULT_CHARACTERS = 200_000

/** The tool loop. Each turn and each call has a checkpoint, so the run can wait at any one of them. */
export async function runAgentStep(
  context: RunContext,
  step: AgentStep,
  notes: StepNotes,
): Promise<AgentAnswer> {
  if (step.acp) return (await import('./acp-agent.ts')).runAcpStep(context, step, step.acp, notes)
  const { system, turns } = await briefingFor(context, step)
  const tools = await everythingOffered(context, step)
  const messages: ModelMessage[] = turns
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
      context.checkpoints.recall<ModelTurn>(key)?.output ?? (await askModel(context, notes, request))
    const answer = turn.wantsTools ? null : readAnswer(step, turn.text, turn.isCutShort)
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

    messages.push(...turn.messages)
    // A retry goes on from the turns that it took over, with limits of its own. Otherwise it would stop where they did.
    if (context.checkpoints.isInherited(key)) lastTurn++
    else {
      tokens += turn.tokens
      timeoutMs -= turn.ms
    }
    if (correction) messages.push({ role: 'user', content: correction })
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
  { toolCallId, toolName, input }: ModelTurn['toolCalls'][number],
  key: string,
  index: number,
): Promise<ToolResultPart> {
  const tool = index < MAX_CALLS_PER_TURN ? tools.find(({ name }) => name === toolName) : undefined
  const value = tool
    ? await context.checkpoints.run(key, tool.type, async (notes) => {
        notes.detail = { name: tool.name }
        const result = await tool.call(input, key)
        return JSON.stringify(result).length > MAX_RESULT_CHARACTERS
          ? { error: 'The call was made, but its result is too large to show.' }
          : result
      })
    : { error: `Not called: at most ${MAX_CALLS_PER_TURN} calls a turn, of the tools on offer.` }
  return { type: 'tool-result', toolCallId, toolName, output: { type: 'json', value: value as JSONValue } }
}
