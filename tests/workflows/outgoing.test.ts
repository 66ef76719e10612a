import { createSigner, RelaySession } from '@waggle/buzz'
import { guardedNetwork } from '@waggle/core/network'
import { describe, expect, onTestFinished, test } from 'vitest'
import { callHttp } from '../../packages/workflow/src/connectors/call-http.ts'
import { callMcp } from '../../packages/workflow/src/connectors/call-mcp.ts'
import { openModel } from '../../packages/workflow/src/models/open-model.ts'
import { sharedStore } from '../design/support.ts'
import { serveOnLoopback } from '../support/loopback.ts'

const store = sharedStore()

function relaySession(network, host) {
  const session = new RelaySession({ url: `ws://${host}`, signer: createSigner(), network })
  onTestFinished(() => session.close())
  return session
}

const connectorCall = (host) => ({
  manifest: { transport: { type: 'mcp', url: `http://${host}` }, timeoutSeconds: 60 },
  action: { method: 'GET', path: '/orders' },
  args: {},
})

const PATHS = {
  "a relay's socket": (network, host) =>
    new Promise((onDown) => relaySession(network, host).watch([{ limit: 0 }], { onDown })),
  "a relay's HTTP": (network, host) => relaySession(network, host).http.query([{ limit: 1 }]),
  'an HTTP connector': (network, host) => callHttp(network, `http://${host}`, connectorCall(host)),
  'an MCP connector': (network, host) => callMcp({ network }, 'tenant', connectorCall(host)),
  async 'a model'(network, host) {
    const { db, tenantId } = store.host
    const name = crypto.randomUUID()
    const data = {
      tenantId,
      name,
      provider: 'openai-compatible',
      modelId: 'm',
      baseUrl: `http://${host}`,
      timeoutSeconds: 60,
    }
    await db.prisma.languageModel.create({ data })
    const { model } = await openModel({ db, network, processId: name }, tenantId, name)
    await model.doGenerate({ prompt: [{ role: 'system', content: 'Hello' }] })
  },
}

/** Tries one path against a loopback server that redirects to itself, and says what was looked up and asked for. */
async function attempt(reach, allowedHosts) {
  const [names, paths] = [[], []]
  const origin = await serveOnLoopback(onTestFinished, ({ url }, response) => {
    paths.push(url)
    response.writeHead(307, { location: '/moved' }).end()
  })
  const resolve = async (name) => names.push(name) && [{ address: '127.0.0.1', family: 4 }]
  await reach(guardedNetwork(allowedHosts, resolve), `service.test:${new URL(origin).port}`).catch(() => {})
  return { names, paths }
}

describe.each(Object.entries(PATHS))('%s', (_, reach) => {
  test('is not reached at a name that now leads to a private address', async () => {
    expect(await attempt(reach, [])).toEqual({ names: expect.arrayContaining(['service.test']), paths: [] })
  })

  test('is reached once listed, and its redirect is not followed', async () => {
    const { paths } = await attempt(reach, ['service.test'])
    expect(paths).not.toEqual([])
    expect(paths).not.toContain('/moved')
  })
})
