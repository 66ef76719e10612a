import { messageLink } from '@waggle/buzz'
import { addHistory } from '../operations/history.ts'
import { rowOf, submitDialog, visit } from './support/actions.ts'
import { expect, test } from './support/community.ts'
import { fillSignIn } from './support/fixtures.ts'

const rowsOf = (page, name) => page.getByRole('table', { name }).locator('tbody tr')
const goTo = (page, name) =>
  page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click()
const pointAway = (page) => page.mouse.move(0, 0)

test('an operator signs in, follows a mention to its reply, and retries a dead letter', async ({
  page,
  tenant,
  community,
  inspect,
}) => {
  await page.goto('/')
  await fillSignIn(page, await tenant.addUser('operator'))
  await expect(page.getByText('Nothing needs attention')).toBeVisible()
  await pointAway(page)
  const reply = await community.replyTo(community.mention('ping'))
  await rowOf(page, 'lena').getByRole('link', { name: 'Answered' }).click()
  const timeline = page.getByRole('list', { name: 'Timeline' })
  const steps = timeline.getByRole('heading')
  await expect(steps).toHaveText([
    'Sent in Buzz',
    'Received and admitted',
    'Queued for ping',
    'Run done',
    'Reply published',
  ])
  await expect(timeline).toContainText('under version 1 of support')
  await expect(timeline.getByRole('link', { name: 'Open in Buzz' })).toHaveAttribute(
    'href',
    messageLink(community.channelId, reply.id),
  )

  const failing = community.mention('assistant')
  await goTo(page, 'Home')
  await expect(page.getByRole('list', { name: 'Needs attention' })).toContainText('1 open dead letter')
  await page.getByRole('link', { name: 'Review' }).click()
  await expect(page.getByRole('list', { name: 'Causes' })).toContainText(
    'No model is configured for this agent.',
  )
  await page.getByRole('link', { name: 'No model' }).click()
  await expect(page.getByText('Not answered: No model')).toBeVisible()
  await inspect('event-failed')
  await community.addModel()
  await page.getByRole('button', { name: 'Retry' }).click()
  await submitDialog(page, { Reason: 'Added a <b>model</b>' })
  await expect(steps.last()).toHaveText('Reply published')
  await expect(timeline).toContainText('Added a <b>model</b>')
  expect(community.replies(failing).at(-1).content).toBe('At last.')
  await inspect('event-retried')
})

test('a new tenant is told the first step on every page', async ({ page, signIn, inspect }) => {
  await signIn('admin')
  await expect(page.getByText('No mentions yet')).toBeVisible()
  for (const [path, text] of Object.entries({
    '': 'No Buzz channel is connected',
    inbox: 'No mentions yet',
    runs: 'No runs yet',
    outbox: 'Nothing sent yet',
    'dead-letters': 'Nothing has failed',
    health: 'No channel is mapped',
    why: 'Start from the message',
    doctor: 'No active mapping connects a channel',
    'runs/not-an-id': 'Nothing here for you',
  })) {
    await visit(page, `/${path}`)
    await expect(page.getByText(text)).toBeVisible()
    await inspect(`${path.replace('/', '-') || 'overview'}-empty`)
  }
})

test('the id that a reply quotes finds its run and its message', async ({
  page,
  signIn,
  community,
  inspect,
}) => {
  const mentions = [
    community.mention('ping'),
    community.mention('ping', 'assistant'),
    community.fromStranger(),
  ]
  const [reply] = await Promise.all(mentions.map(community.replyTo))
  const quoted = /`(.*)`/.exec(reply.content)
  await signIn('operator', '/runs')
  await expect(rowsOf(page, 'Runs')).toHaveCount(3)
  await inspect('runs')
  await page.getByRole('searchbox').fill('what was asked')
  await expect(page.getByText('That is not an id')).toBeVisible()
  await page.getByRole('searchbox').fill(quoted[0])
  await expect(rowsOf(page, 'Runs')).toHaveCount(1)
  await page.getByRole('link', { name: 'Done' }).click()
  await expect(page).toHaveURL(`/runs/${quoted[1]}`)
  await expect(page.getByRole('heading', { name: 'Run of ping' })).toBeVisible()

  await goTo(page, 'Outbox')
  await expect(rowOf(page, 'Refusal from ping')).toContainText('Published')
  await inspect('outbox')
  await page.getByRole('searchbox').fill(reply.id)
  await expect(rowsOf(page, 'Messages')).toHaveCount(1)
  await page.getByRole('button', { name: 'Pending 0' }).click()
  await page.getByRole('button', { name: 'Clear filters' }).click()
  await expect(page.getByText('No pending messages')).toBeVisible()
})

test('the inbox keeps its filters in the address, and holds its rows under the pointer', async ({
  page,
  product,
  tenant,
  signIn,
  community,
  inspect,
}) => {
  await addHistory(product.db, 1200, '50 minutes', tenant.host.tenantId)
  await signIn('operator', '/inbox?state=nonsense&cursor=nonsense&until=2027-13-45T00:00')
  const rows = rowsOf(page, 'Events')
  await expect(page.getByRole('button', { name: 'Admitted 1,000+' })).toBeVisible()
  await expect(rows).toHaveCount(50)
  const firstLink = () => rows.first().getByRole('link').getAttribute('href')
  const newest = await firstLink()

  await rows.nth(2).hover()
  const place = await rows.nth(2).boundingBox()
  await community.replyTo(community.mention('ping'))
  await expect(page.getByRole('button', { name: 'Show 1 new' })).toBeVisible()
  expect([await firstLink(), await rows.nth(2).boundingBox()]).toEqual([newest, place])
  await pointAway(page)
  await expect(rows.first()).toContainText('lena')

  await page.getByRole('button', { name: 'Older' }).click()
  await expect(page).toHaveURL(/cursor=[\da-f-]{36}/)
  await expect(rowOf(page, 'lena')).toBeHidden()
  await page.getByLabel('Reason').selectOption('Unknown author')
  await page.getByLabel('Channel').selectOption('#support')
  await expect(page).toHaveURL(/channel=/)
  await page.reload()
  await expect(rows).toHaveCount(24)
  await expect(page.getByRole('button', { name: 'Admitted 0' })).toBeVisible()
  await inspect('inbox')
})

test('the overview charts activity, and a selection of dead letters is dismissed', async ({
  page,
  product,
  tenant,
  signIn,
  community,
  inspect,
}) => {
  // Within the last minute, which no rollup has passed yet.
  await addHistory(product.db, 600, '10 seconds', tenant.host.tenantId)
  await community.replyTo(community.mention('assistant'))
  await signIn('operator')
  await expect(page.getByRole('img', { name: 'Throughput: 601 received, 589 replied' })).toBeVisible()
  await expect(page.getByRole('link', { name: 'Dead letters 7' })).toBeVisible()
  await inspect('overview')
  await page.getByRole('button', { name: '7 days' }).click()
  await page.getByText('Show as a table').click()
  await expect(rowsOf(page, 'Activity by time')).toHaveCount(42)

  await goTo(page, 'Dead letters')
  await page.getByLabel('Select all').check()
  await rowOf(page, 'No model').getByRole('checkbox').uncheck()
  await inspect('dead-letters')
  await page.getByRole('button', { name: 'Dismiss', exact: true }).click()
  await submitDialog(page, { Reason: 'Answered by hand' })
  await expect(page.getByText('Dismissed 6 dead letters.')).toBeVisible()
  await expect(rowsOf(page, 'Dead letters')).toHaveText([/No model/])
  await page.getByRole('button', { name: 'Dismissed 6' }).click()
  await expect(rowOf(page, 'Answered by hand')).toHaveCount(6)
})

test('a channel is paused and resumed, and an alert about a key is dismissed', async ({
  page,
  signIn,
  community,
  inspect,
}) => {
  await signIn('operator', '/health')
  await expect(rowOf(page, 'intake, publisher')).toContainText('Live')
  await page.getByRole('button', { name: 'Pause #support' }).click()
  await submitDialog(page, { Reason: 'Changing models' })
  await expect(rowOf(page, '#support')).toContainText('Paused')
  const held = community.mention('ping')
  community.post(community.signers.assistant, [])
  const alert = page.getByText('Someone else is publishing as assistant')
  await expect(alert).toBeVisible()
  await inspect('health')
  await goTo(page, 'Home')
  await expect(page.getByRole('list', { name: 'Needs attention' }).getByRole('heading')).toHaveText([
    'Someone else is publishing as assistant',
    '#support is paused',
  ])
  await page.getByRole('link', { name: 'Oldest waiting' }).click()
  await expect(page.getByText('Not answered yet: Channel paused')).toBeVisible()

  await goTo(page, 'Health')
  await page.getByRole('button', { name: 'Dismiss' }).click()
  await submitDialog(page, { Reason: 'An old script' })
  await expect(alert).toBeHidden()
  await page.getByRole('button', { name: 'Resume #support' }).click()
  await submitDialog(page, { Reason: 'Changed' })
  await community.replyTo(held)
})

test('a pasted link gets the check that stopped it, and the doctor finds the missing model', async ({
  page,
  signIn,
  community,
  inspect,
}) => {
  await signIn('operator', '/why')
  const denied = community.fromStranger()
  await community.replyTo(denied)
  await page.getByRole('searchbox').fill(messageLink(community.channelId, denied.id))
  await expect(page.getByText('Not answered: Unknown author')).toBeVisible()
  await expect(page.getByRole('listitem').filter({ hasText: 'Failed' })).toContainText(
    'The mapping knows its author',
  )
  await inspect('why')
  await page.getByRole('searchbox').fill(community.mention().id)
  await expect(page.getByText('Not answered: Not addressed to an agent')).toBeVisible()

  await goTo(page, 'Doctor')
  await expect(page.getByRole('list', { name: 'To look into' })).toContainText('No model')
  await inspect('doctor')
  await community.addModel()
  await page.getByRole('button', { name: 'Check again' }).click()
  await expect(page.getByText('Every check passed')).toBeVisible()
})
