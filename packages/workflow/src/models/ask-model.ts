import { DEFAULT_NAME } from '@waggle/access'
import { withoutSecrets } from '@waggle/core/secrets'
import { generateText, jsonSchema, type ModelMessage, tool } from 'ai'
import { addUsage, type StepNotes } from '../engine/checkpoints.ts'
import { failWith, type RunContext } from '../engine/context.ts'
import { fail } from '../engine/endings.ts'
import type { JsonSchema } from '../json-schema.ts'
import { modelFailure } from './model-failure.ts'
import { openModel } from './open-model.ts'

export interface ModelRequest {
  /** Default: the agent's. */
  model?: string | undefined
  system: string
  messages: ModelMessage[]
  tools?: { name: string; description: string; inputSchema: JsonSchema }[]
  timeoutMs?: number
}

export interface ModelTurn {
  text: string
  toolCalls: { toolCallId: string; toolName: string; input: unknown }[]
  /** What to append to the conversation, the errors of calls that could not be read included. */
  messages: ModelMessage[]
  wantsTools: boolean
  isCutShort: boolean
  tokens: number
  ms: number
}

/** One call, whose usage goes into `notes`. Tools are only declared: the engine runs them, under its own checks. */
export async function askModel(
  context: RunContext,
  notes: StepNotes,
  request: ModelRequest,
): Promise<ModelTurn> {
  const { worker, job } = context
  const opened = await openModel(worker, job.run.tenantId, request.model ?? job.agent.model ?? DEFAULT_NAME)
  if (!opened) throw fail('model_missing')
  const { model, secrets, timeoutSeconds, strict } = opened
  const { system, messages, tools = [], timeoutMs = Number.POSITIVE_INFINITY } = request
  const startedAt = performance.now()
  const { text, toolCalls, response, usage, finishReason } = await generateText({
    model,
    system,
    messages,
    maxRetries: 0,
    // OpenAI would keep the thread, and later turns would refer to its copy, which some accounts may not have.
    providerOptions: { openai: { store: false } },
    abortSignal: job.signal,
    tools: Object.fromEntries(
      tools.map(({ name, description, inputSchema }) => [
        name,
        tool({ description, inputSchema: jsonSchema(inputSchema), strict }),
      ]),
    ),
    timeout: Math.ceil(Math.min(timeoutSeconds * 1000, timeoutMs)),
  }).catch(async (error: unknown) => {
    job.signal.throwIfAborted()
    throw await modelFailure(context, error, secrets)
  })

  addUsage(notes, usage)
  // What a model wrote before it was stopped is neither an answer nor a reason to call a tool.
  if (finishReason === 'content-filter')
    throw failWith(context, 'model_refused', 'finish reason: content filter')
  return {
    text: withoutSecrets(text, secrets),
    toolCalls: toolCalls
      .filter(({ invalid }) => !invalid)
      .map(({ toolCallId, toolName, input }) => ({ toolCallId, toolName, input })),
    messages: response.messages,
    wantsTools: toolCalls.length > 0,
    isCutShort: finishReason === 'length',
    tokens: (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0),
    ms: performance.now() - startedAt,
  }
}
