import { json } from 'node:stream/consumers'
import { guardedNetwork } from '@waggle/core/network'
import { expect, onTestFinished, test } from 'vitest'
import { callMcp } from '../../packages/workflow/src/connectors/call-mcp.ts'
import { serveOnLoopback } from '../support/loopback.ts'

const HEADERS = { 'content-type': 'application/json', 'mcp-session-id': 'one' }

/** Makes a write on a server with sessions, which answers the call as it is told. */
async function write({ status = 200, ...answer }) {
  const seen = []
  const url = await serveOnLoopback(onTestFinished, async (request, response) => {
    const { id, method = request.method, params } = request.method === 'POST' ? await json(request) : {}
    const send = (code, body) =>
      response.writeHead(code, HEADERS).end(JSON.stringify({ jsonrpc: '2.0', id, ...body }))
    seen.push(method)
    if (method === 'tools/call') send(status, answer)
    else if (method !== 'initialize') response.writeHead(method === 'GET' ? 405 : 202).end()
    else send(200, { result: { ...params, capabilities: { tools: {} }, serverInfo: params.clientInfo } })
  })
  const network = guardedNetwork(['127.0.0.1'])
  const transport = { type: 'mcp', url }
  const call = {
    manifest: { transport, timeoutSeconds: 60 },
    name: 'open',
    action: { access: 'write' },
    args: {},
  }
  return { ...(await callMcp({ network }, 'tenant', call)), seen }
}

const saying = (text, isError = false) => ({ result: { isError, content: [{ type: 'text', text }] } })
const DEEP = '['.repeat(20_000) + ']'.repeat(20_000)

test.each([
  ['a refused credential', { status: 401 }, { kind: 'failed' }],
  ['a rate limit', { status: 429 }, { kind: 'failed' }],
  ["a gateway's error", { status: 502 }, { kind: 'unknown' }],
  ['wrong arguments', { error: { code: -32_602, message: 'No title' } }, { kind: 'failed' }],
  ['wrong output', saying('Output validation error: no ticket', true), { kind: 'unknown' }],
  ['deep JSON', saying(DEEP), { kind: 'succeeded', output: DEEP }],
  ['a large result', saying('x'.repeat(200_001)), { kind: 'succeeded', output: null }],
  ['too much to read', saying('x'.repeat(11_000_000)), { kind: 'unknown', error: { code: 'too_large' } }],
])('after %s, the outcome is told truly and the session is ended', async (_, answer, outcome) => {
  const { seen, ...result } = await write(answer)
  expect(result).toMatchObject(outcome)
  expect(seen.filter((method) => /call|DELETE/.test(method))).toEqual(['tools/call', 'DELETE'])
})
