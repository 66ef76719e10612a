import { runDoctor } from '@waggle/bridge'
import { createSigner } from '@waggle/buzz'
import { expect, test } from 'vitest'
import { addMember, createBridge } from '../support/bridge.ts'
import { operatorOf } from './support.ts'

async function complaints(bridge) {
  const { checks } = await runDoctor(operatorOf(bridge), ['assistant'])
  return checks
    .filter(({ status }) => status !== 'passed')
    .map(({ status, name, cause }) => `${status}: ${name}: ${cause.code}`)
}

test('with no worker, the checks that need the relay are not run', async () => {
  const bridge = await createBridge()
  const found = await complaints(bridge)
  expect(found.slice(0, 3)).toEqual(
    ['intake', 'runner', 'publisher'].map((role) => `failed: A worker is reporting: no_${role}`),
  )
  expect(found.slice(3)).toEqual(Array(7).fill(expect.stringMatching(/^not_run: .*: no_intake$/)))
})

test('a sound set-up passes once its agent record is out, and then fails with its relay', async () => {
  const bridge = await createBridge()
  await bridge.start(['intake', 'runner'])
  expect(await complaints(bridge)).toContain('failed: The agent can be mentioned: no_agent_record')
  await bridge.start(['publisher'])
  await expect.poll(() => complaints(bridge)).toEqual([])
  expect((await runDoctor(bridge.host, [])).isHealthy).toBe(true)

  bridge.relay.faults.goDown()
  expect(await complaints(bridge)).toEqual(
    expect.arrayContaining([
      'failed: The relay answers: unreachable',
      'not_run: The clocks agree: unreachable',
    ]),
  )
  expect((await runDoctor(bridge.host, [])).isHealthy).toBe(false)
})

test('each fault is found by its own check', async () => {
  const bridge = await createBridge({
    agents: [
      { name: 'thinker', workflow: 'assistant' },
      { name: 'plain' },
      { name: 'absent' },
      { name: 'outsider' },
    ],
    edit: (document) => addMember(document, 'gone', createSigner()),
  })
  const { relay, channelId, keys } = bridge
  relay.addMember(channelId, keys.plain, 'member')
  relay.removeMember(channelId, keys.absent)
  relay.expel(keys.outsider)
  relay.faults.advanceClock(120)
  await bridge.start()
  await expect
    .poll(() => complaints(bridge))
    .toEqual([
      'warning: The clocks agree: clock_skew',
      'warning: Mapped members are on the rosters: members_absent',
      'failed: The agent has any model that it needs: model_missing',
      'failed: The agent can be mentioned: not_a_bot',
      'failed: The agent is in its channels: not_channel_member',
      'not_run: The agent can be mentioned: not_channel_member',
      'failed: The relay admits the agent: not_relay_member',
      'not_run: The agent is in its channels: not_relay_member',
      'not_run: The agent can be mentioned: not_relay_member',
    ])
})
