import type { LanguageModelV3Message } from '@ai-sdk/provider'
import { DEFAULT_NAME } from '@waggle/access'
import { withDeadline } from '@waggle/core/loop'
import { withoutSecrets } from '@waggle/core/secrets'
import { addUsage, type StepNotes } from '../engine/checkpoints.ts'
import { failWith, type RunContext } from '../engine/context.ts'
import { fail } from '../engine/endings.ts'
import type { JsonSchema } from '../json-schema.ts'
import { type ModelOutput, readOutput } from './messages.ts'
import { modelFailure } from './model-failure.ts'
import { openModel } from './open-model.ts'

export interface ModelRequest {
  /** Default: the agent's. */
  model?: string | undefined
  system: string
  messages: LanguageModelV3Message[]
  tools?: { name: string; description: string; inputSchema: JsonSchema }[]
  timeoutMs?: number
}

export interface ModelTurn extends ModelOutput {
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
  const { content, usage, finishReason } = await withDeadline(
    job.signal,
    Math.min(timeoutSeconds * 1000, timeoutMs),
    (abortSignal) =>
      model.doGenerate({
        prompt: [{ role: 'system', content: system }, ...messages],
        // OpenAI would keep the thread, and later turns would refer to its copy, which some accounts may not have.
        providerOptions: { openai: { store: false } },
        abortSignal,
        tools: tools.map(({ name, description, inputSchema }) => ({
          type: 'function',
          name,
          description,
          inputSchema,
          strict,
        })),
      }),
  ).catch(async (error: unknown) => {
    job.signal.throwIfAborted()
    throw await modelFailure(context, error, secrets)
  })

  const [inputTokens = 0, outputTokens = 0] = [usage.inputTokens.total, usage.outputTokens.total]
  addUsage(notes, { inputTokens, outputTokens })
  // What a model wrote before it was stopped is neither an answer nor a reason to call a tool.
  if (finishReason.unified === 'content-filter')
    throw failWith(context, 'model_refused', 'finish reason: content filter')
  const output = readOutput(content)
  return {
    ...output,
    text: withoutSecrets(output.text, secrets),
    isCutShort: finishReason.unified === 'length',
    tokens: inputTokens + outputTokens,
    ms: performance.now() - startedAt,
  }
}
