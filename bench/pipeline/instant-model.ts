import type { IncomingMessage, ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { serveOnLoopback } from '../../tests/support/loopback.ts'
import type { Defer } from '../scope.ts'
import { answerTo } from './questions.ts'

interface ChatRequest {
  messages: { role: string; content: unknown }[]
  stream?: boolean
}

async function complete(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { messages, stream } = (await json(request)) as ChatRequest
  const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  const prompt = JSON.stringify(unanswered).replaceAll('\\n', ' ')
  const message = { role: 'assistant', content: answerTo(prompt) }
  const body = JSON.stringify({
    id: 'instant',
    model: 'instant',
    choices: [{ index: 0, finish_reason: 'stop', [stream ? 'delta' : 'message']: message }],
    usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
  })
  response.setHeader('content-type', stream ? 'text/event-stream' : 'application/json')
  response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body)
}

/** An OpenAI-compatible chat endpoint that answers at once. Returns its base URL. */
export async function serveInstantModel(defer: Defer): Promise<string> {
  const origin = await serveOnLoopback(
    defer,
    (request, response) => void complete(request, response).catch(() => response.writeHead(400).end()),
  )
  return `${origin}/v1`
}
