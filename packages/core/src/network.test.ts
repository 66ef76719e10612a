import { once } from 'node:events'
import { createServer, get } from 'node:http'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { addressProblem } from './allowed-hosts.ts'
import { guardedAgent, guardedNetwork, strictFetch } from './network.ts'

async function serve(handler = (_request, response) => response.end('reached')) {
  const server = createServer(handler)
  let connections = 0
  server.on('connection', () => connections++)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { port: server.address().port, connections: () => connections }
}

const toLoopback = async () => [{ address: '127.0.0.1', family: 4 }]

test.for([
  '127.0.0.1',
  '2130706433',
  '0x7f.1',
  '0.0.0.0',
  '[::1]',
  '[::ffff:127.0.0.1]',
  'localhost',
  'app.localhost.',
  '10.0.0.1',
  '[fe80::1]',
])('the address %s is not allowed by default', (host) =>
  expect(addressProblem(new URL(`http://${host}/`), [])).toBeInstanceOf(Error),
)

test('a listed host is reached, on the listed port only', async () => {
  const [listed, other] = [await serve(), await serve()]
  const { fetch } = guardedNetwork([`127.0.0.1:${listed.port}`])
  expect(await (await fetch(`http://127.0.0.1:${listed.port}`)).text()).toBe('reached')
  await expect(fetch(`http://127.0.0.1:${other.port}`)).rejects.toMatchObject({
    cause: { name: 'AddressNotAllowed' },
  })
  expect(other.connections()).toBe(0)
})

test('neither a name that resolves to loopback nor a redirect gets past', async () => {
  const hidden = await serve()
  const listed = await serve((_request, response) =>
    response.writeHead(302, { location: `http://inside.test:${hidden.port}` }).end(),
  )
  const { fetch } = guardedNetwork(['listed.test'], toLoopback)
  for (const url of [`http://inside.test:${hidden.port}`, `http://listed.test:${listed.port}`]) {
    await expect(fetch(url)).rejects.toMatchObject({ cause: { name: 'AddressNotAllowed' } })
  }
  expect([listed.connections(), hidden.connections()]).toEqual([1, 0])
})

test('a name is judged again each time that it is looked up', async () => {
  // Only looked up: nothing connects to these.
  const answers = [['8.8.8.8'], ['127.0.0.1'], ['8.8.8.8', '127.0.0.1']]
  const resolve = async () => answers.shift().map((address) => ({ address, family: 4 }))
  const lookup = guardedNetwork([], resolve).lookupFor(new URL('wss://changing.test'))
  const outcome = () =>
    new Promise((done) => lookup('changing.test', {}, (error, address) => done(error?.name ?? address)))
  expect([await outcome(), await outcome(), await outcome()]).toEqual([
    '8.8.8.8',
    'AddressNotAllowed',
    'AddressNotAllowed',
  ])
})

test('the strict fetch follows no redirect, even to a listed host, and counts unpacked bytes', async () => {
  const other = await serve()
  const { port } = await serve(({ url }, response) => {
    if (url === '/moved') response.writeHead(307, { location: `http://127.0.0.1:${other.port}` }).end()
    else response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('x'.repeat(url.slice(1))))
  })
  const fetch = strictFetch(guardedNetwork(['127.0.0.1']), 1000)
  const read = async (path) => (await fetch(`http://127.0.0.1:${port}/${path}`)).text()
  expect(await read(1000)).toHaveLength(1000)
  await expect(read(1001)).rejects.toThrow('over the limit of 1000 bytes')
  await expect(read('moved')).rejects.toThrow('fetch failed')
  expect(other.connections()).toBe(0)
})

test('the agent for node:http reaches a listed name, and no other name or address', async () => {
  const { port, connections } = await serve()
  const agent = guardedAgent(guardedNetwork(['listed.test'], toLoopback), 'http:')
  const reach = async (host) =>
    (await once(get(`http://${host}:${port}`, { agent }), 'response'))[0].statusCode
  for (const host of ['inside.test', '127.0.0.1'])
    await expect(reach(host)).rejects.toThrow('WAGGLE_ALLOW_HOSTS')
  expect([await reach('listed.test'), connections()]).toEqual([200, 1])
})
