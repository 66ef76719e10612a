import { messageLink } from '@waggle/buzz'
import { expect, test } from 'vitest'
import { createBridge } from '../support/bridge.ts'
import { createAssistant } from '../support/model-server.ts'
import { waggle } from '../support/processes.ts'

test('`why` follows a failure through its retry, and wrong uses of its log and dead letter are refused', async () => {
  const bridge = await createAssistant(() => ({ status: 401, message: 'the key has expired' }))
  const run = (...args) => waggle(bridge.env, args)
  await bridge.start()
  const mention = bridge.mention()
  await bridge.replyTo(mention)

  expect(await run('why', messageLink(bridge.channelId, mention.id))).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /^Not answered: Model key refused\n.*FAILED +The run succeeded.*Fix: Store a valid key.*not run +The reply/s,
    ),
  })
  const [{ id, logRef }] = (await run('dead-letters', 'list', '--class', 'model_auth', '--json')).json().rows
  expect(await waggle({ ...bridge.env, WAGGLE_URL: 'http://127.0.0.1:1' }, ['logs', logRef])).toMatchObject({
    status: 1,
    stdout: '',
  })
  expect(await run('logs', 'log-20200101-0000000000')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('No such log entry'),
  })

  bridge.model.answer = () => 'at last'
  expect((await run('dead-letters', 'retry', id)).status).toBe(2)
  const unknown = crypto.randomUUID()
  expect(await run('dead-letters', 'retry', id, unknown, '--reason', 'new key')).toMatchObject({
    status: 1,
    stdout: `Retried 1.\nRefused ${unknown}: No such dead letter.\n`,
  })
  await bridge.settled()
  const why = await run('why', mention.id, '--json')
  expect([why.status, why.json().outcome]).toEqual([0, 'answered'])
  expect((await run('dead-letters', 'dismiss', id, '--reason', 'late')).stderr).toContain(
    'It has been retried already.',
  )
})

test('the doctor exits 1 until the workers run, and a channel is paused and resumed by name', async () => {
  const bridge = await createBridge()
  const run = (...args) => waggle(bridge.env, args)
  expect(await run('doctor')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/FAILED +A worker.*not run +The relay answers/s),
  })
  await bridge.start()
  await expect.poll(() => bridge.relay.events({ kinds: [10100] })).toHaveLength(1)
  await bridge.settled()
  const doctor = await run('doctor', '--json')
  expect([doctor.status, doctor.json().isHealthy]).toEqual([0, true])

  expect((await run('channel', 'pause', 'support', '--reason', 'a test')).stdout).toContain(
    '#support is paused',
  )
  expect((await run('channel', 'list', '--json')).json()).toMatchObject([
    { state: 'live', pausedAt: expect.any(String) },
  ])
  expect((await run('channel', 'resume', bridge.channelId, '--reason', 'a test')).status).toBe(0)
  expect((await run('channel', 'list')).stdout).toMatch(/support +live +- +- +0\n$/)
  expect(await run('why', 'nonsense')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('must be an event id'),
  })
})
