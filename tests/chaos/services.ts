import { EventEmitter, once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { answerTo, ORDER_TOTAL, REFERENCE, type Write } from './evidence.ts'

/** Long enough for a fault to find calls under way. */
const THINKING_MS = 60

export interface Services extends EventEmitter<{ write: [Write, IncomingMessage] }> {
  url: string
  close(): void
}

/** The model and the shop, on one loopback port. The shop makes every write that it is sent, whatever its idempotency key. */
export async function startServices(): Promise<Services> {
  const services = new EventEmitter<{ write: [Write, IncomingMessage] }>()

  async function answer(request: IncomingMessage): Promise<object> {
    if (request.method === 'GET') return { total: ORDER_TOTAL }
    if (request.url === '/refunds') {
      const { id, amount } = (await json(request)) as { id: string; amount: number }
      services.emit('write', { order: id, amount }, request)
      return {}
    }
    const { messages } = (await json(request)) as { messages: { role: string; content: string }[] }
    const question = messages.at(-1)?.content ?? ''
    const message = { role: 'assistant', content: answerTo(REFERENCE.exec(question)?.[0] ?? '') }
    return { choices: [{ index: 0, finish_reason: 'stop', message }] }
  }

  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    answer(request).then(
      async (body) => response.end(await sleep(THINKING_MS, JSON.stringify(body))),
      // The caller was killed before its request was whole.
      () => response.destroy(),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return Object.assign(services, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  })
}
