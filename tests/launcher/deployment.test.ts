import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { SECRET_CLASSES } from '../../packages/access/src/vault/sealing.ts'
import { serveOnLoopback } from '../support/loopback.ts'
import { createAssistant, gate } from '../support/model-server.ts'
import { addPerson, PASSWORD, signIn } from '../support/people.ts'
import { compose, SERVICES } from './compose.ts'

const PUBLIC_URL = 'https://waggle.example.test'
const SLOW = { timeout: 90_000, interval: 100 }

const keysOf = ({ env }) => SECRET_CLASSES.filter((name) => existsSync(join(env.WAGGLE_KEYS, `${name}.key`)))

/** Passes requests on as a proxy that has ended TLS does. */
async function startProxy(port) {
  const { host } = new URL(PUBLIC_URL)
  return serveOnLoopback(onTestFinished, (incoming, outgoing) => {
    const headers = { ...incoming.headers, host, 'x-forwarded-host': host, 'x-forwarded-proto': 'https' }
    const onward = request({ host: '127.0.0.1', port, method: incoming.method, path: incoming.url, headers })
    onward.on('response', (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)))
    incoming.pipe(onward.on('error', () => outgoing.writeHead(502).end()))
  })
}

test('compose.yaml gives each secret only to the services that need it, and none a default', () => {
  const given = (variable) =>
    Object.keys(SERVICES).filter((name) => JSON.stringify(SERVICES[name]).includes(`\${${variable}:`))
  expect(given('NEXTAUTH_SECRET')).toEqual(['web'])
  expect(given('WAGGLE_OIDC_CLIENT_SECRET')).toEqual(['web'])
  expect(given('WAGGLE_METRICS_TOKEN')).toEqual(['web'])
  expect(given('REDIS_PASSWORD')).toEqual(['bridge', 'runner', 'redis'])
  expect(JSON.stringify(SERVICES)).not.toMatch(/(PASSWORD|NEXTAUTH_SECRET)(:-|\})/)
})

test("compose.yaml's services work behind a proxy, log JSON, and finish their work when told to stop", {
  timeout: 240_000,
}, async () => {
  const start = await compose({ WAGGLE_PUBLIC_URL: PUBLIC_URL, WAGGLE_ALLOW_HOSTS: '127.0.0.1' })
  const admin = await start('admin')
  expect(await admin.ended).toMatchObject({ status: 0, stderr: '' })
  const web = await start('web', { WAGGLE_LOG_LEVL: 'warn' })
  const [bridge, runner] = [await start('bridge'), await start('runner')]
  expect(keysOf(admin)).toEqual(SECRET_CLASSES)
  const services = [web, bridge, runner]
  expect(services.map(keysOf)).toEqual([
    ['alert'],
    ['signer', 'message', 'alert'],
    ['provider', 'message', 'alert'],
  ])

  const answer = gate()
  const { DATABASE_URL, WAGGLE_KEYS } = admin.env
  const community = await createAssistant(() => answer.promise, { env: { DATABASE_URL, WAGGLE_KEYS } })
  const { email } = await addPerson(community.host, 'admin')
  await expect
    .poll(() => Promise.all(services.map(({ probe }) => probe('/readyz'))), SLOW)
    .toEqual([200, 200, 200])

  const proxy = await startProxy(web.port)
  expect((await fetch(`${proxy}/healthz`)).status).toBe(200)
  const { cookie, setCookie } = await signIn(proxy, email, PASSWORD)
  expect(setCookie).toContainEqual(expect.stringMatching(/^__Host-waggle\.session=.*; Secure/))
  const headers = { cookie, origin: PUBLIC_URL, 'content-type': 'application/json' }

  await community.untilReader('live')
  const mention = community.mention()
  await expect.poll(() => community.model.requests.length, SLOW).toBe(1)
  runner.terminate()
  await expect.poll(() => runner.probe('/readyz')).toBe(503)
  expect(await runner.probe('/livez')).toBe(200)
  answer.open('Finished in time.')
  expect((await community.replyTo(mention)).content).toContain('Finished in time.')

  // Straight to the process, whose "100 Continue" shows that it has begun on the request.
  const creating = request(`http://127.0.0.1:${web.port}/api/trpc/apps.create`, {
    method: 'POST',
    headers: { ...headers, expect: '100-continue' },
  })
  await once(creating, 'continue')
  web.terminate()
  await expect.poll(() => web.probe('/readyz')).toBe(503)
  expect((await fetch(`${proxy}/healthz`)).status).toBe(502)
  const [response] = await once(creating.end(JSON.stringify({ name: 'late' })), 'response')
  expect([response.statusCode, await json(response)]).toMatchObject([200, { result: {} }])

  bridge.terminate()
  const endings = await Promise.all(services.map(({ ended }) => ended))
  expect(endings).toMatchObject(Array(3).fill({ status: 0, stdout: '' }))
  expect(await community.prisma.process.count()).toBe(0)
  const logs = endings.map(({ stderr }) =>
    stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg),
  )
  expect(logs.map((messages) => messages.at(-1))).toEqual(Array(3).fill('stopped'))
  expect(logs[0]).toContainEqual(expect.stringContaining('Next.js'))
  expect(logs[0]).toContain(
    'WAGGLE_LOG_LEVL is not a setting, and is ignored. Did you mean WAGGLE_LOG_LEVEL?',
  )
})
