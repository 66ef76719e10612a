import { readFile } from 'node:fs/promises'
import { createApiKey, createApp, inviteUser, verifyAuditExport } from '@waggle/access'
import { runTool } from '@waggle/tools'
import { chooseAction, rowOf, submitDialog, takeSecret } from './support/actions.ts'
import { expect, PASSWORD, test } from './support/fixtures.ts'

test('an administrator invites someone, changes a role and removes a person', async ({
  page,
  tenant,
  signIn,
  inspect,
}) => {
  const operator = await tenant.addUser('operator')
  const self = await signIn('admin', '/people')
  await page.getByRole('button', { name: 'Invite' }).click()
  await page.getByRole('radio', { name: 'Team lead' }).check()
  await inspect('people-invite')
  await submitDialog(page, { 'E-mail': 'ines@example.test' })
  const link = await takeSecret(page)
  await expect(rowOf(page, 'ines@example.test')).toContainText('Team lead')
  await inspect('people')

  await chooseAction(page, self, 'Remove')
  await submitDialog(page)
  await expect(page.getByRole('dialog')).toContainText('This is the last administrator.')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('button', { name: `Actions for ${self}` })).toBeFocused()
  await chooseAction(page, operator, 'Change role')
  await page.getByRole('radio', { name: 'Viewer' }).check()
  await submitDialog(page)
  await expect(rowOf(page, operator)).toContainText('Viewer')
  await chooseAction(page, operator, 'Remove')
  await submitDialog(page)
  await expect(page.getByText('Removed Omar Lindqvist.')).toBeVisible()
  await expect(rowOf(page, operator)).toBeHidden()

  await page.goto(link)
  await page.getByLabel('Your name').fill('Ines <b>Duarte</b>')
  await page.getByLabel('Password').fill(PASSWORD)
  await page.getByRole('button', { name: 'Create account' }).click()
  await expect(page.getByRole('heading', { name: 'Welcome, Ines <b>Duarte</b>' })).toBeVisible()
})

test('a person makes a key, uses it and revokes it', async ({ page, request, tenant, signIn, inspect }) => {
  await createApp(tenant.host, { name: 'support' })
  const email = await signIn('operator', '/keys')
  await expect(page.getByText('No API keys yet')).toBeVisible()
  await inspect('keys-empty')
  await page.getByRole('button', { name: 'New key' }).click()
  await page.getByLabel('App').selectOption('support')
  await submitDialog(page, { Name: 'monitoring' })
  await expect(page.getByRole('dialog', { name: 'Copy the API key' })).toBeVisible()
  await inspect('keys-secret')
  const token = await takeSecret(page)
  const listApps = () => request.get('/api/trpc/apps.list', { headers: { authorization: `Bearer ${token}` } })
  expect((await (await listApps()).json()).result.data).toMatchObject([{ name: 'support' }])
  await expect(rowOf(page, 'monitoring')).toContainText(email)
  expect(await page.content()).not.toContain(token)
  await inspect('keys')

  await page.getByRole('button', { name: 'Revoke monitoring' }).click()
  await submitDialog(page)
  await expect(rowOf(page, 'monitoring')).toContainText('Revoked')
  expect((await listApps()).status()).toBe(401)
})

test("an administrator adds an app, and reads what an agent's key is limited to", async ({
  page,
  tenant,
  signIn,
}) => {
  await signIn('admin', '/apps')
  await expect(rowOf(page, 'default')).toBeVisible()
  await page.getByRole('button', { name: 'New app' }).click()
  await submitDialog(page, { Name: 'two words' })
  await expect(page.getByLabel('Name')).toHaveAccessibleDescription(/must be 1 to 63 letters/)
  await submitDialog(page, { Name: 'support' })
  await expect(rowOf(page, 'support')).toBeVisible()

  const { id: projectId } = await runTool(tenant.host, 'project_create', { name: 'Makerspace' })
  const tools = ['sd_evidence_query', 'sd_artifact_get']
  await createApiKey(tenant.host, { name: 'critic', agent: 'sd-critic', projectId, tools })
  await page.getByRole('link', { name: 'API keys' }).click()
  await page.getByRole('button', { name: 'one project, 2 tools' }).click()
  await expect(page.getByRole('definition')).toHaveText(['Any', projectId, tools.join(', ')])
})

test('the vault takes secrets and gives none back', async ({ page, signIn, inspect }) => {
  await signIn('admin', '/vault')
  await expect(page.getByText('No signers yet')).toBeVisible()
  await inspect('vault-empty')
  await page.getByRole('button', { name: 'New signer' }).click()
  await submitDialog(page, { 'Signer name': 'assistant' })
  await expect(rowOf(page, 'assistant')).toContainText('Sealed')
  await chooseAction(page, 'assistant', 'Revoke')
  await submitDialog(page, { Reason: 'It leaked' })
  await expect(rowOf(page, 'assistant')).toContainText('Revoked')
  await page.getByRole('button', { name: 'Store a secret' }).click()
  await submitDialog(page, { Name: 'main', Secret: 'first-canary' })
  await chooseAction(page, 'model/main', 'Replace')
  await submitDialog(page, { Secret: 'second-canary' })
  await expect(rowOf(page, 'main').getByRole('cell', { name: '2', exact: true })).toBeVisible()
  expect(await page.content()).not.toContain('canary')
  await inspect('vault')
  await chooseAction(page, 'model/main', 'Delete')
  await submitDialog(page)
  await expect(page.getByText('No secrets yet')).toBeVisible()
})

test('an administrator adds, edits and removes a model', async ({ page, signIn, inspect }) => {
  await signIn('admin', '/models')
  await expect(page.getByText('No models yet')).toBeVisible()
  await page.getByRole('button', { name: 'Add a model' }).click()
  await page.getByLabel('Provider').selectOption('OpenAI-compatible')
  await submitDialog(page, {
    'Model id': 'small',
    'Base URL': 'http://localhost/v1',
    'API key': 'a-model-key',
  })
  await expect(page.getByLabel('Base URL')).toHaveAccessibleDescription(/private address/)
  await inspect('models-add')
  await submitDialog(page, { 'Base URL': 'https://llm.example.test/v1' })
  await chooseAction(page, 'default', 'Edit')
  await submitDialog(page, { 'Model id': 'large' })
  await expect(rowOf(page, 'large')).toContainText('In the vault')
  await inspect('models')
  await chooseAction(page, 'default', 'Remove')
  await submitDialog(page)
  await expect(page.getByText('No models yet')).toBeVisible()
})

test('the audit log pages, filters, exports and verifies', async ({
  page,
  product,
  tenant,
  signIn,
  inspect,
}) => {
  for (let index = 0; index < 50; index++) await createApp(tenant.host, { name: `app-${index}` })
  await inviteUser(tenant.host, { email: 'ines@example.test', role: 'lead' })
  await signIn('admin', '/audit')
  await page.getByRole('button', { name: 'Older' }).click()
  await expect(rowOf(page, 'tenant.create')).toBeVisible()
  await page.getByLabel('Action', { exact: true }).selectOption('user')
  await expect(page).toHaveURL('/audit?action=user')
  await expect(page.getByRole('row')).toHaveText([/Action/, /user\.sign_in/])
  await page.getByRole('button', { name: 'Verify' }).click()
  await expect(page.getByText('The audit log is intact up to its last entry, number 53.')).toBeVisible()
  await inspect('audit')

  await page.getByRole('button', { name: 'Export' }).click()
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'JSON lines' }).click(),
  ])
  const lines = (await readFile(await download.path(), 'utf8')).split('\n')
  expect(await verifyAuditExport(lines, {})).toMatchObject({ isIntact: true, length: 53 })

  await product.db.prisma.tenant.update({ where: { id: tenant.host.tenantId }, data: { auditLength: 54 } })
  await page.getByRole('button', { name: 'Verify' }).click()
  await expect(page.getByText('The log is cut off after entry 53 of 54.')).toBeVisible()
})
