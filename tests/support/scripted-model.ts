// Imports no test runner, so that the browser tests can use it too.

import { json } from 'node:stream/consumers'
import { setModel, setModelInput } from '@waggle/workflow'
import { serveOnLoopback } from './loopback.ts'

const BODY_BY_PATH = {
  '/v1/chat/completions': ({
    text = null,
    toolCalls,
    finishReason = toolCalls ? 'tool_calls' : 'stop',
    usage,
  }) => ({
    choices: [
      {
        index: 0,
        finish_reason: finishReason,
        message: {
          role: 'assistant',
          content: text,
          tool_calls: toolCalls?.map(([name, input]) => ({
            id: `call_${crypto.randomUUID()}`,
            type: 'function',
            function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
          })),
        },
      },
    ],
    usage: usage ?? { prompt_tokens: 10, completion_tokens: 5 },
  }),
  '/v1/messages': ({ text, content = [{ type: 'text', text }] }) => ({
    type: 'message',
    content,
    stop_reason: 'end_turn',
    usage: { input_tokens: 10, output_tokens: 5 },
  }),
  '/v1/responses': ({ text }) => ({
    created_at: 1,
    output: [
      {
        type: 'message',
        id: 'm',
        role: 'assistant',
        content: [{ type: 'output_text', text, annotations: [] }],
      },
    ],
    usage: { input_tokens: 10, output_tokens: 5 },
  }),
}

/** A loopback model. `answer` returns text, `{ toolCalls }`, `{ status, message, headers }`, or a promise of one. */
export async function serveModel(answer, cleanUp) {
  const model = { answer, requests: [], url: '' }
  const origin = await serveOnLoopback(cleanUp, async (request, response) => {
    const body = await json(request)
    const call = { headers: request.headers, body, last: body.messages?.at(-1)?.content }
    model.requests.push(call)
    const given = await model.answer(call)
    const reply = typeof given === 'string' ? { text: given } : given
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers })
    response.end(
      JSON.stringify(
        reply.status ? { error: { message: reply.message ?? 'no' } } : BODY_BY_PATH[request.url](reply),
      ),
    )
  })
  return Object.assign(model, { url: `${origin}/v1` })
}

export const useModel = (host, { url }, options = {}) =>
  setModel(
    host,
    setModelInput.parse({
      name: 'default',
      provider: 'openai-compatible',
      modelId: 'scripted',
      baseUrl: url,
      ...options,
    }),
  )
