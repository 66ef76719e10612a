import { expect, test } from './support/fixtures.ts'

test('a viewer sees only their own pages', async ({ page, signIn, inspect }) => {
  await signIn('viewer')
  await expect(page.getByRole('heading', { name: 'Welcome, Vik Tanaka' })).toBeVisible()
  await expect(page.getByRole('list', { name: 'Access' }).getByRole('link')).toHaveCount(1)
  await expect(page.getByRole('list', { name: /Operations|Configuration/ })).toHaveCount(0)
  await inspect('home-viewer')
  for (const path of ['/people', '/audit', '/vault', '/models', '/apps', '/buzz', '/buzz/connect']) {
    await page.goto(path)
    await expect(page.getByRole('heading', { name: 'Nothing here for you' })).toBeVisible()
  }
})

test('single keys change page and focus search, but not while typing', async ({ page, signIn, inspect }) => {
  await signIn('admin', '/people')
  await expect(page.getByRole('table')).toBeVisible()
  await expect(page.getByRole('link', { name: 'Audit log' })).toBeInViewport({ ratio: 1 })
  await page.keyboard.press('/')
  await page.keyboard.type('kv')
  await expect(page.getByRole('searchbox')).toHaveValue('kv')
  await page.getByRole('button', { name: 'Clear filters' }).click()
  await page.keyboard.press('k')
  await expect(page).toHaveURL('/keys')
  await page.keyboard.press('?')
  await expect(page.getByRole('dialog')).toContainText('Audit log')
  await inspect('shortcuts')
})

test('the chosen theme outranks the system and survives a reload', async ({ page, signIn }) => {
  await signIn('viewer')
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(247, 245, 240)')
  await page.getByRole('button', { name: 'Vik Tanaka' }).click()
  await page.getByRole('menuitemradio', { name: 'Dark' }).click()
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(16, 15, 13)')
  await page.reload()
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(16, 15, 13)')
})

test('the view says when it is cut off, keeps its rows, and recovers', async ({
  page,
  signIn,
  consoleErrors,
  inspect,
}) => {
  consoleErrors.allow(/net::ERR_FAILED|status of 503/)
  await signIn('admin', '/people')
  await expect(page.getByRole('table')).toBeVisible()
  await page.route('**/api/trpc/**', (route) => route.abort())
  const notice = page.getByText('This view is cut off from the server.')
  await expect(notice).toBeVisible()
  await expect(page.getByRole('table')).toContainText('Ada Okafor')
  await inspect('cut-off')
  await page.unrouteAll()
  await expect(notice).toBeHidden()

  const message = 'The database cannot be reached.'
  const error = {
    message,
    code: -32603,
    data: { code: 'SERVICE_UNAVAILABLE', httpStatus: 503, problems: [] },
  }
  await page.route('**/api/trpc/**', (route) => route.fulfill({ status: 503, json: { error } }))
  await expect(page.getByRole('banner')).toContainText(message)
  await expect(page.getByRole('main')).not.toContainText(message)
})

test('pausing stops the refresh until it is resumed', async ({ page, tenant, signIn }) => {
  await page.clock.install()
  await signIn('admin', '/people')
  await expect(page.getByRole('table')).toBeVisible()
  await page.getByRole('button', { name: 'Pause live updates' }).click()
  await expect(page.getByRole('button', { name: 'Paused' })).toBeVisible()
  await tenant.addUser('lead')
  const requests = []
  page.on('request', (request) => request.url().includes('/api/') && requests.push(request.url()))
  await page.clock.runFor(60_000)
  expect(requests).toEqual([])
  await page.getByRole('button', { name: 'Resume live updates' }).click()
  await expect(page.getByRole('table')).toContainText('Lena Moreau')
})

test('at phone width the navigation is a drawer', async ({ page, signIn }) => {
  await page.setViewportSize({ width: 390, height: 844 })
  await signIn('admin', '/people')
  await expect(page.getByRole('table')).toBeVisible()
  await page.getByRole('button', { name: 'Open navigation' }).click()
  await page.getByRole('link', { name: 'Audit log' }).click()
  await expect(page.getByRole('heading', { name: 'Audit log' })).toBeVisible()
  await expect(page.getByRole('dialog')).toBeHidden()
})
