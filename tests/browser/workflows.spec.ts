import { readFileSync } from 'node:fs'
import { messageLink } from '@waggle/buzz'
import { verifyReceipt } from '@waggle/workflow'
import { chooseAction, rowOf, submitDialog } from './support/actions.ts'
import { expect, test } from './support/governed.ts'

const stepOf = (page, id) => page.getByRole('article', { name: `Step ${id}`, exact: true })
const click = (page, name) => page.getByRole('button', { name, exact: true }).click()

// This file comes last, so both workers share it.
test.describe.configure({ mode: 'parallel' })

test('an operator finds a pending approval and a silent delegate, reads the graph, and cancels the run', async ({
  page,
  signIn,
  inspect,
  community,
  governed,
}) => {
  const { request } = await governed.askForRefund()
  await signIn('operator')
  const attention = page.getByRole('list', { name: 'Needs attention' })
  await expect(attention).toContainText('1 approval is pending')
  await attention.getByRole('link', { name: 'Open handoffs' }).click()
  await expect(rowOf(page, 'adviser')).toContainText('Silent')
  await page.getByRole('link', { name: 'Approvals' }).click()
  const row = rowOf(page, 'shop.refund')
  await expect(row).toContainText('in 23 h')
  await expect(row.getByRole('link', { name: 'Open in Buzz' })).toHaveAttribute(
    'href',
    messageLink(community.channelId, request.id),
  )
  await inspect('approvals')

  await row.getByRole('link', { name: 'Pending' }).click()
  await expect(stepOf(page, 'refund')).toContainText('Waiting')
  await expect(stepOf(page, 'too_large')).toContainText('Not taken')
  await expect(stepOf(page, 'triage')).toContainText(/30 tokens.*Turn 1.*shop\.order/)
  await expect(stepOf(page, 'think')).toContainText(
    /Evidence: order.*Route: strong, verified.*fast:citations failed/,
  )
  const timeline = page.getByRole('list', { name: 'Timeline' })
  for (const words of [
    'ping reported: done',
    'adviser stayed silent',
    'Waiting for a decision on shop.refund',
  ])
    await expect(timeline).toContainText(words)
  await expect(page.getByRole('main')).not.toContainText(/private prompt|total > 500|Full receipt/)
  await inspect('run-waiting')

  await click(page, 'Cancel the run')
  await submitDialog(page, { Reason: 'Asked by mistake' })
  await expect(stepOf(page, 'done')).toContainText('Not reached')
  await expect(timeline).toContainText('Request for shop.refund cancelled')
})

test('an administrator moves to optimize, reconciles an action and downloads its full receipt', async ({
  page,
  signIn,
  inspect,
  governed,
}) => {
  ;(await governed.askForRefund()).approve()
  const email = await signIn('admin', '/apps')
  await expect(rowOf(page, 'shop.refund').getByRole('cell').nth(1)).toHaveText('1')
  await click(page, 'Move to optimize')
  await expect(page.getByRole('table', { name: 'Evidence so far' })).toContainText('shop.refund')
  await inspect('mode-change')
  await submitDialog(page, { Reason: 'One good refund' })
  await expect(page.getByRole('heading', { name: 'Mode of default Optimize' })).toBeVisible()
  await inspect('apps-mode')

  const { runId, approve } = await governed.askForRefund()
  await page.goto('/buzz/mappings/support/edit')
  await expect(page.getByLabel('Workflow').first().getByRole('option')).toContainText(['refunds', 'ping'])
  await click(page, 'Review and save')
  await expect(page.getByRole('dialog')).toContainText(
    /Saving cancels 1 pending approval.*shop.refund for lena in #support/,
  )

  governed.shop.respond = () => ({ status: 500 })
  approve()
  await page.goto('/people')
  await chooseAction(page, email, 'Grant full receipts')
  await submitDialog(page)
  await expect(rowOf(page, email)).toContainText('Full receipts')
  await page.goto('/')
  await page.getByRole('link', { name: 'Open actions' }).click()
  await expect(rowOf(page, 'In doubt')).toContainText('Approved by omar')
  await inspect('actions')
  await click(page, 'Reconcile')
  await page.getByRole('radio', { name: 'It took effect' }).check()
  await submitDialog(page, { Reason: 'In the ledger' })
  await expect(page.getByRole('dialog')).toBeHidden()

  await page.goto(`/runs/${runId}`)
  await expect(rowOf(page, 'Carried out')).toContainText(`Reconciled by ${email}: In the ledger`)
  await click(page, 'Full receipt')
  const [download] = await Promise.all([page.waitForEvent('download'), submitDialog(page)])
  const { verdict, digest } = verifyReceipt(readFileSync(await download.path(), 'utf8'))
  expect(verdict).toBe('holds')
  await expect(page.getByRole('main')).toContainText(digest)
  await page.getByRole('link', { name: 'Open the decision' }).click()
  await expect(page.getByText('It counted')).toBeVisible()
})

test('an administrator adds a connector from a file and a workflow from an example, and edits both', async ({
  page,
  signIn,
  inspect,
}) => {
  const save = async () => {
    await click(page, 'Review and save')
    await submitDialog(page)
  }
  await signIn('admin', '/workflows?new')
  await click(page, 'Start from an example')
  await page.getByRole('menuitem', { name: 'refund' }).click()
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/Line 19.*names the connector orders/)
  await expect(stepOf(page, 'too_large')).toBeVisible()
  await expect(page.getByRole('button', { name: 'Review and save' })).toBeDisabled()
  await inspect('workflow-problems')
  const source = page.getByLabel('Source')
  const example = await source.inputValue()
  await click(page, 'Line 19')
  expect(
    await source.evaluate(({ value, selectionStart, selectionEnd }) =>
      value.slice(selectionStart, selectionEnd),
    ),
  ).toBe('  - id: order')

  await page.getByRole('link', { name: 'Connectors' }).click()
  await page.getByRole('link', { name: 'New connector' }).click()
  await page.getByLabel('Upload a file').setInputFiles('examples/connectors/orders.yaml')
  await expect(source).toHaveValue(/name: orders/)
  await save()
  await click(page, 'Store the credential')
  await submitDialog(page, { Secret: 'a-key-of-the-order-service' })
  await click(page, 'Grant for default')
  await submitDialog(page)
  await click(page, 'Change the policy of refund in default')
  await submitDialog(page, { 'Seconds to decide': '3600' })
  await expect(rowOf(page, 'Refunds an amount')).toContainText('a second person, within 1 h')
  await expect(page.getByRole('heading', { level: 2 })).toHaveText([
    'Credential Stored',
    'App default Granted',
  ])
  await inspect('connector')
  await click(page, 'Edit')
  await source.fill((await source.inputValue()).replace('orders.example.com', 'other.example.com'))
  await expect(page.getByText('Saving erases its credential')).toBeVisible()

  await page.getByRole('link', { name: 'Workflows' }).click()
  await page.getByRole('link', { name: 'New workflow' }).click()
  await source.fill(example)
  await save()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('refund')
  await click(page, 'Edit')
  await source.fill(example.replace('> 500', '> 750'))
  await save()
  await expect(page.getByRole('region', { name: 'Graph' })).toContainText('total > 750')
  await inspect('workflow')
  await click(page, 'Versions 2')
  await expect(page.getByText('- when: steps.order.output.total > 500').last()).toBeVisible()
  await inspect('workflow-versions')
})
