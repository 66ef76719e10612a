import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { test as base, expect } from '@playwright/test'
import { createTenant, hostCaller } from '@waggle/access'
import { PASSWORD, addUser as storeUser } from '../../support/people.ts'
import { startProduct } from './product.ts'

export { expect, PASSWORD }

const NAMES = { admin: 'Ada Okafor', operator: 'Omar Lindqvist', lead: 'Lena Moreau', viewer: 'Vik Tanaka' }
const PHONE = { width: 390, height: 844 }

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
      context.on('console', (message) => message.type() === 'error' && seen.push(message.text()))
      context.on('weberror', (failure) => seen.push(failure.error().stack))
      await use({ allow: (pattern) => allowed.push(pattern) })
      expect(seen.filter((text) => !allowed.some((pattern) => pattern.test(text)))).toEqual([])
    },
    { auto: true },
  ],

  /** Checks the page as it stands: axe in light and dark, and no sideways scroll on a phone. SCREENSHOTS names a folder. */
  inspect: ({ page }, use) =>
    use(async (name) => {
      const { SCREENSHOTS } = process.env
      const photograph = (look) =>
        SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, `${name}-${look}.png`), fullPage: true })
      await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0)
      await page.evaluate(() => scrollTo(0, 0))
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme })
        await photograph(colorScheme)
        const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] })
        // Only colours differ in the dark.
        if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block'])
        const { violations } = await axe.analyze()
        const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
        expect.soft(found, `${name}, ${colorScheme}`).toEqual([])
      }
      const desktop = page.viewportSize()
      await page.setViewportSize(PHONE)
      await expect
        .poll(() => page.evaluate(() => document.documentElement.scrollWidth), `${name}, phone`)
        .toBe(PHONE.width)
      await photograph('phone')
      await page.setViewportSize(desktop)
    }),
})
