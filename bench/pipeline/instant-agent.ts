// An ACP agent that answers at once. It writes the protocol by hand, since loading a library would be most of its work.
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'
import { answerTo } from './questions.ts'

interface Request {
  id?: number | string
  method?: string
  params: { sessionId: string; prompt: { text?: string }[] }
}

/** Given under buzz-acp, which publishes only what the agent asks it to. */
const [agentKey] = process.argv.slice(2)
const BUZZ_ACP_EVENT = /^Event ID: (\w{64})\nChannel: .*?([\da-f-]{36})\)?$/gm

function updatesFor(prompt: string): object[] {
  const text = answerTo(prompt)
  if (!agentKey) return [{ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }]
  return [...prompt.matchAll(BUZZ_ACP_EVENT)].map(([, eventId, channelId]) => ({
    sessionUpdate: 'buzz_local_publication',
    publication_kind: 'final',
    community_id: 'bench',
    agent_public_key: agentKey,
    receipt_id: eventId,
    fence_id: eventId,
    channel_id: channelId,
    reply_to_event_id: eventId,
    content: text,
  }))
}

function send(message: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
}

function resultOf({ method, params }: Request): object {
  if (method === 'initialize')
    return { protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } }
  if (method === 'session/new') return { sessionId: randomUUID() }
  if (method !== 'session/prompt') return {}
  for (const update of updatesFor(params.prompt.map(({ text }) => text).join('\n')))
    send({ method: 'session/update', params: { sessionId: params.sessionId, update } })
  return { stopReason: 'end_turn' }
}

createInterface(process.stdin).on('line', (line) => {
  const request = JSON.parse(line) as Request
  if (request.id !== undefined) send({ id: request.id, result: resultOf(request) })
})
