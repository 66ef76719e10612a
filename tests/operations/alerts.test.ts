import { getOverview, listAlerts, setAlert, setAlertInput, testAlert } from '@waggle/bridge'
import { renderMetrics } from '@waggle/bridge/metrics'
import { rollUpActivity } from '@waggle/bridge/pipeline'
import { guardedNetwork } from '@waggle/core/network'
import { expect, onTestFinished, test } from 'vitest'
import { checkAlerts } from '../../packages/bridge/src/alerts/check-alerts.ts'
import { sendAlerts } from '../../packages/bridge/src/alerts/send-alerts.ts'
import { createAssistant } from '../support/model-server.ts'
import { spawnWeb } from '../support/processes.ts'
import { startShop } from '../support/shop.ts'
import { createStore } from '../support/store.ts'

const SECRET_PATH = '/hooks/the-hooks-own-secret'
const set = (host, input) => setAlert(host, setAlertInput.parse(input))
const makeDue = ({ prisma }) => prisma.alert.updateMany({ data: { checkedAt: new Date(0) } })
const scrape = async ({ db }) => (await renderMetrics(db, expect.unreachable)).text

test('dead letters reach a webhook and a channel once, however many processes watch, and show in the metrics', async () => {
  const hook = await startShop(onTestFinished)
  const bridge = await createAssistant(({ last }) =>
    JSON.stringify(last).includes('confidence') ? { status: 401, message: 'no' } : 'fine',
  )
  const { host, prisma, relay } = bridge
  await Promise.all([bridge.start(['intake', 'publisher']), bridge.start(['runner'])])
  const mentions = ['a confidence', 'one more confidence', 'hello'].map((text) => bridge.mention({ text }))
  await Promise.all(mentions.map(bridge.replyTo))
  await set(host, { name: 'hook', url: hook.url + SECRET_PATH })
  await set(host, { name: 'chat', channel: bridge.channelId })
  await set(await bridge.otherTenant(), { name: 'theirs', url: hook.url, conditions: ['dead_letters'] })

  for (let turn = 0; turn < 2; turn++) {
    await makeDue(bridge)
    await Promise.all([checkAlerts(host), checkAlerts(host), checkAlerts(host)])
    await expect.poll(() => prisma.alertMessage.count({ where: { sentAt: { not: null } } })).toBe(2)
  }
  const text = 'Waggle alert (default)\nOpen dead letters: 2.'
  expect(await prisma.alertMessage.count()).toBe(2)
  expect(hook.calls.map(({ url, body }) => [url, body])).toEqual([
    [
      SECRET_PATH,
      {
        id: hook.calls[0].headers['idempotency-key'],
        at: expect.any(String),
        alert: 'hook',
        tenant: 'default',
        conditions: [{ condition: 'dead_letters', count: 2, isResolved: false }],
        text,
      },
    ],
  ])
  const posted = relay.events({ kinds: [9] }).filter(({ content }) => content === text)
  expect(posted.map(({ tags }) => tags.map(([name]) => name))).toEqual([['h', 'waggle-alert']])
  await bridge.settled()
  expect((await getOverview(host)).attention.map(({ kind }) => kind)).toEqual(['dead_letters'])
  const stored = [await listAlerts(host), await prisma.alert.findMany(), await prisma.auditEntry.findMany()]
  expect(JSON.stringify(stored)).not.toContain(SECRET_PATH)

  const metrics = await scrape(bridge)
  expect(metrics.split('\n')).toEqual(
    expect.arrayContaining([
      'waggle_dead_letters_open 2',
      'waggle_processes{role="runner"} 1',
      'waggle_channels{state="live"} 1',
      'waggle_runs{state="queued"} 0',
      'waggle_events_received_total 3',
      'waggle_reply_latency_seconds_bucket{le="1800"} 3',
    ]),
  )
  // The charts forget what is this old, and a counter must not.
  await prisma.inboxEvent.updateMany({ data: { receivedAt: new Date(Date.now() - 90 * 86_400_000) } })
  await prisma.activityMark.updateMany({ data: { countedUntil: new Date(0) } })
  await rollUpActivity(bridge)
  expect(await scrape(bridge)).toContain('waggle_events_received_total 3\n')
})

test('a webhook is tried until it takes the message, is not followed elsewhere, and passes the guard at each send', async () => {
  const hook = await startShop(onTestFinished)
  const store = await createStore()
  const { host, prisma, settings } = store
  const guarded = { ...host, settings: { ...settings, WAGGLE_ALLOW_HOSTS: [] } }
  await expect(set(guarded, { name: 'hook', url: hook.url })).rejects.toThrow('WAGGLE_ALLOW_HOSTS')
  await expect(set(host, { name: 'hook' })).rejects.toThrow('needs a webhook or a channel')
  await set(host, { name: 'hook', url: hook.url })
  await prisma.alert.updateMany({
    data: { memory: { stalledSince: { 'No runner': 0 } }, checkedAt: new Date(0) },
  })
  await checkAlerts(host)

  async function attempt({ settings }) {
    await prisma.alertMessage.updateMany({ where: { sentAt: null }, data: { availableAt: new Date(0) } })
    const network = guardedNetwork(settings.WAGGLE_ALLOW_HOSTS)
    await sendAlerts({ db: store.db, settings, network, log: { warn() {} }, sessions: null })
    const [{ cause, isBehind }] = await listAlerts(host)
    return [cause?.code, isBehind, hook.calls.length]
  }
  expect(await attempt({ settings: { ...settings, WAGGLE_KEYS: settings.WAGGLE_DATA } })).toEqual([
    undefined,
    true,
    0,
  ])
  expect(await attempt(guarded)).toEqual(['address_not_allowed', true, 0])
  hook.respond = () => ({ status: 307, headers: { location: '/elsewhere' } })
  expect(await attempt(host)).toEqual(['webhook_refused', true, 1])
  hook.respond = () => ({})
  expect(await attempt(host)).toEqual([undefined, false, 2])
  expect(hook.calls[1].body).toEqual(hook.calls[0].body)
})

test('with every worker down, the web process reports the stall and serves metrics to their token only', async () => {
  const hook = await startShop(onTestFinished)
  const token = 'm'.repeat(32)
  const { env, host, prisma } = await createStore({ WAGGLE_METRICS_TOKEN: token })
  await set(host, { name: 'hook', url: hook.url })
  await prisma.alert.updateMany({
    data: { memory: { stalledSince: { 'No runner': 0 } }, checkedAt: new Date(0) },
  })
  const url = await spawnWeb(env)
  await expect.poll(() => hook.calls[0]?.body.text).toContain('Work is stalled. No runner.')
  expect(await testAlert(host, { name: 'hook' })).toEqual({ cause: null })
  expect(hook.calls[1].body.text).toContain('This is a test.')

  const get = (bearer) => fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${bearer}` } })
  expect((await get('wrong')).status).toBe(401)
  expect(await (await get(token)).text()).toContain('waggle_processes{role="runner"} 0\n')
})
