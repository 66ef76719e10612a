import { chromium, type Request } from '@playwright/test'
import { findProgram } from '../../scripts/programs.js'
import type { Defer } from '../scope.ts'
import { millisecondsOf } from './timing.ts'

/** Resolves once the page has drawn what it has and has nothing left to run. */
const IS_SETTLED = `new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(() =>
  resolve(!document.querySelector('[role=status][aria-label=Loading]')))))`

export interface Tab {
  /** Milliseconds from navigation until every query is answered and drawn. Any error fails it. */
  open(address: string, cookie: string): Promise<number>
}

export async function openTab(defer: Defer): Promise<Tab> {
  const browser = await chromium.launch({ executablePath: findProgram('chromium') })
  defer(() => browser.close())
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    reducedMotion: 'reduce',
  })
  const page = await context.newPage()
  const pending = new Set<Request>()
  const faults: string[] = []
  page.on('request', (request) => {
    if (request.resourceType() === 'script' || request.url().includes('/api/trpc/')) pending.add(request)
  })
  page.on('requestfinished', (request) => pending.delete(request))
  page.on('requestfailed', (request) => pending.delete(request))
  // Chromium reports each refused request there, and React what made it show the error page.
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()))
  page.on('pageerror', ({ message }) => faults.push(message))

  async function load(address: string): Promise<void> {
    const deadline = Date.now() + 60_000
    await page.goto(address)
    while (!(await page.evaluate(IS_SETTLED)) || pending.size > 0)
      if (Date.now() > deadline) throw new Error(`${address} did not load in a minute.`)
    if (faults.length > 0) throw new Error(`${address} failed: ${faults.splice(0).join(', ')}`)
  }

  async function open(address: string, cookie: string): Promise<number> {
    await page.goto('about:blank')
    pending.clear()
    await context.clearCookies()
    const cookies = Array.from(cookie.matchAll(/([^=; ]+)=([^;]*)/g), ([, name = '', value = '']) => ({
      name,
      value,
      url: new URL(address).origin,
    }))
    await context.addCookies(cookies)
    return millisecondsOf(() => load(address))
  }
  return { open }
}
