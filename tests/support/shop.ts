import { text as readText } from 'node:stream/consumers'
import { serveOnLoopback } from './loopback.ts'

export const SHOP_SECRET = 'the-shops-own-secret'

/** A loopback service that records each request. `respond` returns `{ status, body, headers }` or a promise of it. */
export async function startShop(cleanUp) {
  const shop = { calls: [], writes: [], url: '', respond: () => ({ body: { total: 40 } }) }
  const origin = await serveOnLoopback(cleanUp, async (request, response) => {
    const { method, url, headers } = request
    const call = { method, url, headers, body: JSON.parse((await readText(request)) || 'null') }
    shop.calls.push(call)
    if (method !== 'GET') shop.writes.push(call)
    const answer = await shop.respond(call, request)
    response.writeHead(answer.status ?? 200, answer.headers).end(JSON.stringify(answer.body ?? {}))
  })
  return Object.assign(shop, { url: origin })
}

export const shopManifest = (url) => ({
  name: 'shop',
  transport: { type: 'http', url, auth: { prefix: 'Bearer ' } },
  actions: {
    order: {
      description: 'Looks up an order.',
      access: 'read',
      method: 'GET',
      path: '/orders/{id}',
      arguments: { properties: { id: { type: 'string' }, note: { type: 'string' } }, required: ['id'] },
    },
    refund: {
      description: 'Refunds an order.',
      access: 'write',
      method: 'POST',
      path: '/orders/{id}/refunds',
      arguments: {
        properties: { id: { type: 'string' }, amount: { type: 'number' } },
        required: ['id', 'amount'],
      },
    },
  },
})
