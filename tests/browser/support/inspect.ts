import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect } from '@playwright/test'

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')
const PHONE = { width: 390, height: 844 }
/** Only colours differ in the dark. */
const AXE_OPTIONS = { dark: { runOnly: ['color-contrast', 'link-in-text-block'] }, light: {} }

/** Loads axe once for each document, which costs more than most of its runs. */
export async function violationsOn(page, options = {}) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE)
  return page.evaluate(async (options) => {
    const { violations } = await axe.run({
      ...options,
      resultTypes: ['violations'],
      selectors: false,
      preload: false,
    })
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
  }, options)
}

/** Checks the page as it stands: axe in light and dark, and no sideways scroll on a phone. SCREENSHOTS names a folder. */
export async function inspectPage(page, name) {
  const { SCREENSHOTS } = process.env
  const photograph = (look) =>
    SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, `${name}-${look}.png`), fullPage: true })
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0)
  await page.evaluate(() => scrollTo(0, 0))
  for (const [colorScheme, options] of Object.entries(AXE_OPTIONS)) {
    await page.emulateMedia({ colorScheme })
    await photograph(colorScheme)
    expect.soft(await violationsOn(page, options), `${name}, ${colorScheme}`).toEqual([])
  }
  const desktop = page.viewportSize()
  await page.setViewportSize(PHONE)
  await expect
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth), `${name}, phone`)
    .toBe(PHONE.width)
  await photograph('phone')
  await page.setViewportSize(desktop)
}
