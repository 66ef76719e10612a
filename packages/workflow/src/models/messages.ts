import type { LanguageModelV3Content, LanguageModelV3Message } from '@ai-sdk/provider'
import { parseJson } from '@waggle/core/json'

export interface Turn {
  role: 'user' | 'assistant'
  content: string
}

export interface ToolCall {
  toolCallId: string
  toolName: string
  /** Null unless the model wrote a JSON object. */
  input: object | null
}

export interface ModelOutput {
  text: string
  toolCalls: ToolCall[]
  /** What to append to the conversation. */
  message: LanguageModelV3Message
}

type AssistantPart = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'][number]

export const messageOf = ({ role, content }: Turn): LanguageModelV3Message => ({
  role,
  content: [{ type: 'text', text: content }],
})

export function readOutput(content: LanguageModelV3Content[]): ModelOutput {
  let text = ''
  const toolCalls: ToolCall[] = []
  const parts: AssistantPart[] = []
  for (const part of content) {
    // Providers want their own marks back with each part, such as the signature on reasoning.
    const providerOptions = part.providerMetadata
    if (part.type === 'text') text += part.text
    if (part.type === 'reasoning' || (part.type === 'text' && part.text))
      parts.push({ type: part.type, text: part.text, providerOptions })
    if (part.type !== 'tool-call') continue
    const call = { toolCallId: part.toolCallId, toolName: part.toolName, input: readInput(part.input) }
    toolCalls.push(call)
    parts.push({ type: 'tool-call', ...call, input: call.input ?? {}, providerOptions })
  }
  return { text, toolCalls, message: { role: 'assistant', content: parts } }
}

/** Many models write nothing for a call with no arguments. */
function readInput(json: string): object | null {
  const input = parseJson(json.trim() || '{}')
  return typeof input === 'object' && !Array.isArray(input) ? input : null
}
