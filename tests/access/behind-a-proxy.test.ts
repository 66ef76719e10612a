import { join } from 'node:path'
import { createApiKey, createKeyInput } from '@waggle/access'
import { OAuth2Server } from 'oauth2-mock-server'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { filesIn } from '../support/folders.ts'
import { addPerson, PASSWORD } from '../support/people.ts'
import { runProduct } from '../support/processes.ts'
import { createStore } from '../support/store.ts'

const endings = []
let store = null
let person = null
let url = null

// The built dashboard, set up for HTTPS at a proxy that is not where these requests come from.
beforeAll(async () => {
  store = await createStore({}, (end) => endings.push(end))
  person = await addPerson(store.host, 'admin')
  const provider = new OAuth2Server()
  await provider.issuer.keys.generate('RS256')
  await provider.start(0, '127.0.0.1')
  endings.push(() => provider.stop())
  // Its discovery document names another host than the issuer's.
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`
  const env = {
    ...store.env,
    WAGGLE_ALLOW_HOSTS: '',
    WAGGLE_PUBLIC_URL: 'https://waggle.example.test',
    WAGGLE_TRUSTED_PROXIES: '192.0.2.1',
    WAGGLE_API_CALLS_PER_MINUTE: '2',
    WAGGLE_OIDC_ISSUER: `http://localhost:${provider.address().port}`,
    WAGGLE_OIDC_CLIENT_ID: 'waggle',
    WAGGLE_OIDC_CLIENT_SECRET: 'a-test-client-secret',
  }
  url = (await runProduct(env, (end) => endings.push(end))).url
})

afterAll(async () => {
  for (const end of endings.reverse()) await end()
})

const cookiesOf = (response) =>
  response.headers
    .getSetCookie()
    .map((line) => line.split(';')[0])
    .join('; ')

async function submit(path, fields, headers = {}) {
  const form = await fetch(`${url}/api/auth/csrf`)
  return fetch(`${url}/api/auth/${path}`, {
    method: 'POST',
    headers: { cookie: cookiesOf(form), ...headers },
    body: new URLSearchParams({ ...(await form.json()), json: 'true', ...fields }),
  })
}

test("signing in takes the form's token, and sets only cookies that need HTTPS", async () => {
  const credentials = { email: person.email, password: PASSWORD }
  expect(
    cookiesOf(await submit('callback/credentials', { ...credentials, csrfToken: 'other' })),
  ).not.toContain('session')
  const lines = [
    await fetch(`${url}/api/auth/csrf`),
    await submit('callback/credentials', credentials),
  ].flatMap(({ headers }) => headers.getSetCookie())
  expect(lines).toContainEqual(expect.stringMatching(/^__Host-waggle\.session=/))
  for (const line of lines)
    expect(line.toLowerCase().split('; ')).toEqual(
      expect.arrayContaining(['secure', 'httponly', 'samesite=lax']),
    )
})

test('a client cannot pass for many by naming addresses itself', async () => {
  for (const address of ['203.0.113.1', '203.0.113.2'])
    await submit(
      'callback/credentials',
      { email: 'nobody@example.test', password: 'x' },
      { 'x-forwarded-for': address, 'x-waggle-peer': address },
    )
  const counts = await store.prisma.throttle.findMany({ where: { key: { contains: 'from/' } } })
  expect(counts).toMatchObject([{ points: 2 }])
})

test('calls past the allowance are told when to come back', async () => {
  const { token } = await createApiKey(store.host, createKeyInput.parse({ name: 'eager', agent: 'eager' }))
  const headers = { authorization: `Bearer ${token}` }
  const me = () => fetch(`${url}/api/trpc/account.me`, { headers })
  const answers = [
    await me(),
    await me(),
    await me(),
    await fetch(`${url}/api/mcp`, { method: 'POST', headers }),
  ]
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 429, 429])
  expect(Number(answers[2].headers.get('retry-after'))).toBeGreaterThan(0)
})

test("a provider's discovery document cannot send Waggle to a private address", async () => {
  const started = await submit('signin/oidc', {})
  const back = await fetch((await started.json()).url, { redirect: 'manual' })
  const { pathname, search } = new URL(back.headers.get('location'))
  const ended = await fetch(url + pathname + search, {
    headers: { cookie: cookiesOf(started) },
    redirect: 'manual',
  })
  expect(ended.headers.get('location')).toContain('error=OAuthCallback')
  expect(Object.values(filesIn(join(store.env.WAGGLE_DATA, 'logs'))).join()).toContain('WAGGLE_ALLOW_HOSTS')
})
