import { startShop } from '../support/shop.ts'
import { chooseAction, rowOf, submitDialog } from './support/actions.ts'
import { expect, test } from './support/fixtures.ts'

test('an administrator resumes after a restore, and then adds and tests an alert', async ({
  page,
  product,
  tenant,
  signIn,
  inspect,
}) => {
  const times = { backedUpAt: new Date(Date.now() - 7_200_000), restoredAt: new Date() }
  await product.db.prisma.restore.create({ data: { tenantId: tenant.host.tenantId, ...times } })
  await signIn('admin')
  await page.getByRole('listitem').filter({ hasText: 'Paused after a restore' }).getByRole('link').click()
  await expect(page.getByText('revoked or replaced since are live again')).toBeVisible()
  await inspect('restore')
  await page.getByRole('button', { name: 'Resume', exact: true }).click()
  await submitDialog(page, { Reason: 'the old host is off' })
  await expect(page.getByText('Running again')).toBeVisible()

  let stopHook = null
  const hook = await startShop((stop) => {
    stopHook = stop
  })
  try {
    await page.getByRole('link', { name: 'Alerts' }).click()
    await page.getByRole('button', { name: 'Add an alert' }).click()
    await page.getByLabel('Stalled work').uncheck()
    await inspect('alerts-add')
    await submitDialog(page, { Name: 'on-call', 'Webhook URL': `${hook.url}/its-secret` })
    await expect(rowOf(page, 'on-call')).toContainText('Dead letters, Actions to reconcile')
    await expect(rowOf(page, 'on-call')).not.toContainText('its-secret')
    await chooseAction(page, 'on-call', 'Send a test')
    await submitDialog(page)
    await expect(page.getByText('The test reached on-call.')).toBeVisible()
    expect(hook.calls.map(({ url }) => url)).toEqual(['/its-secret'])
    await inspect('alerts')
  } finally {
    stopHook()
  }
})
