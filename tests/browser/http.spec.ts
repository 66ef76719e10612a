import { listApps } from '@waggle/access'
import { AWKWARD } from '../support/awkward.ts'
import { createProject } from './support/design.ts'
import { expect, test } from './support/fixtures.ts'

test('each page has a policy with a nonce of its own', async ({ request }) => {
  const [first, second] = [(await request.get('/signin')).headers(), (await request.get('/signin')).headers()]
  expect(first['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'nonce-[\w=]+' 'strict-dynamic';/,
  )
  expect(first['content-security-policy']).not.toContain('unsafe-')
  expect(first['content-security-policy']).not.toBe(second['content-security-policy'])
  expect(first).toMatchObject({
    'x-frame-options': 'DENY',
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
  })
})

test('a cookie changes things only from the dashboard itself', async ({ page, product, tenant, signIn }) => {
  await signIn('admin')
  const create = async (name, headers) =>
    (await page.request.post('/api/trpc/apps.create', { data: { name }, headers })).status()
  expect(await create('none', {})).toBe(403)
  expect(await create('opaque', { origin: 'null' })).toBe(403)
  expect(await create('neighbour', { origin: 'http://127.0.0.1:1' })).toBe(403)
  expect(await create('wrong-key', { origin: product.url, authorization: 'Bearer wgk_wrong' })).toBe(401)
  expect(await create('ours', { origin: product.url })).toBe(200)
  expect((await listApps(tenant.host)).map(({ name }) => name)).toEqual(['default', 'ours'])
})

test('a body over the limit is refused, and says so', async ({ request }) => {
  for (const [path, size] of [
    ['/api/trpc/account.join', 4_000_000],
    ['/api/auth/callback/credentials', 16_000],
  ]) {
    const response = await request.post(path, { data: { password: 'x'.repeat(size) } })
    expect(response.status()).toBe(413)
    expect((await response.json()).error.message).toBe(`The request is over the limit of ${size} bytes.`)
  }
})

test('a body that nests too deep or holds too much is refused before it is parsed', async ({ request }) => {
  for (const text of ['['.repeat(65) + ']'.repeat(65), `[${'0,'.repeat(500_000)}0]`]) {
    const headers = { 'content-type': 'application/json' }
    const response = await request.post('/api/trpc/account.join', { data: Buffer.from(text), headers })
    expect([response.status(), (await response.json()).error.message]).toEqual([
      413,
      expect.stringContaining('nests over 64'),
    ])
  }
})

test('awkward text is shown as it was written', async ({ page, tenant, signIn }) => {
  const { sd, path } = await createProject(tenant, AWKWARD[0])
  for (const text of AWKWARD)
    await sd.evidence_add({ kind: 'quote', source: AWKWARD[1], body: `Said ${text}` })
  await signIn('admin', `${path}/evidence`)
  for (const text of AWKWARD.filter((each) => !/[^\P{Cc}\s]/u.test(each)))
    await expect(page.getByText(`Said ${text}`).first()).toBeAttached()
  await expect(page.locator('main img, main script')).toHaveCount(0)
})
