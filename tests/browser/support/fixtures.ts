import { randomBytes } from 'node:crypto'
import { test as base, expect } from '@playwright/test'
import { createTenant, hostCaller } from '@waggle/access'
import { PASSWORD, addUser as storeUser } from '../../support/people.ts'
import { inspectPage } from './inspect.ts'
import { startProduct } from './product.ts'

export { expect, PASSWORD }

const NAMES = { admin: 'Ada Okafor', operator: 'Omar Lindqvist', lead: 'Lena Moreau', viewer: 'Vik Tanaka' }

/** Chromium logs each refusal from the API, and each page that is rightly missing, as an error. */
const REFUSED_REQUEST = /^Failed to load resource: the server responded with a status of 4\d\d/

export async function createTestTenant({ db, settings }) {
  const name = `hive-${randomBytes(3).toString('hex')}`
  await createTenant(db, name)
  const host = await hostCaller(db, settings, name)
  async function addUser(role, email = `${role}@${name}.test`) {
    await storeUser(host, { email, name: NAMES[role], role, password: PASSWORD })
    return email
  }
  return { name, host, addUser }
}

export async function fillSignIn(page, email, password = PASSWORD) {
  await page.getByLabel('E-mail').fill(email)
  await page.getByLabel('Password').fill(password)
  await page.getByRole('button', { name: 'Sign in', exact: true }).click()
}

export const test = base.extend({
  // For each new context Chromium starts a window, which takes a second. Cookies and storage are still cleared.
  reuseContext: true,

  product: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const product = await startProduct()
      await use(product)
      await product.stop()
    },
    { scope: 'worker', timeout: 180_000 },
  ],

  baseURL: ({ product }, use) => use(product.url),

  /** A new tenant: its `name`, its `host` caller, and `addUser(role)`. */
  tenant: async ({ product }, use) => use(await createTestTenant(product)),

  /** Signs in as a new user of the tenant, opens the page and returns their address. */
  signIn: ({ page, tenant }, use) =>
    use(async (role, path = '/') => {
      const email = await tenant.addUser(role)
      // An open page would notice that its session has gone, and race the navigation below.
      await page.goto('about:blank')
      await page.context().clearCookies()
      const { csrfToken } = await (await page.request.get('/api/auth/csrf')).json()
      const form = { csrfToken, email, password: PASSWORD, json: 'true' }
      await expect(await page.request.post('/api/auth/callback/credentials', { form })).toBeOK()
      await page.goto(path)
      return email
    }),

  /** Fails a test on any uncaught error or console error, which is also how a breach of the content policy shows. */
  consoleErrors: [
    async ({ context }, use) => {
      const allowed = [REFUSED_REQUEST]
      const seen = []
      const onConsole = (message) => message.type() === 'error' && seen.push(message.text())
      const onError = (failure) => seen.push(failure.error().stack)
      context.on('console', onConsole).on('weberror', onError)
      await use({ allow: (pattern) => allowed.push(pattern) })
      context.off('console', onConsole).off('weberror', onError)
      expect(seen.filter((text) => !allowed.some((pattern) => pattern.test(text)))).toEqual([])
    },
    { auto: true },
  ],

  inspect: ({ page }, use) => use((name) => inspectPage(page, name)),
})
