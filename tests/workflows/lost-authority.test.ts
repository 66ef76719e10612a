import { revokeSigner } from '@waggle/access'
import { expect, test } from 'vitest'
import { createGoverned } from '../support/governed.ts'
import { gate } from '../support/model-server.ts'
import { REFUND_STEPS } from '../support/refund-steps.ts'

const READING = [{ id: 'reply', type: 'reply', text: 'Reading.' }]

/** Policy allows the refund outright. The run is held at the lookup before it. */
async function heldBeforeWrite(bridge, from) {
  const lookup = gate()
  bridge.shop.respond = () => lookup.promise
  await bridge.setPolicy({ effect: 'allow' })
  await bridge.start()
  const mention = bridge.mention({ from })
  await expect.poll(() => bridge.shop.calls.length).toBe(1)
  return async () => {
    lookup.open({ body: { total: 40 } })
    await expect.poll(() => bridge.prisma.run.count({ where: { finishedAt: null } })).toBe(0)
    return (await bridge.inboxRow(mention)).runs[0]
  }
}

test('a write is not made for someone who left the channel while the run was at work', async () => {
  const bridge = await createGoverned({
    edit: (mapping) => mapping.channels[0].members[1].actions.push('workflow.invoke'),
  })
  const { pubkey } = bridge.approver
  const finish = await heldBeforeWrite(bridge, bridge.approver)
  bridge.relay.removeMember(bridge.channelId, pubkey)
  await expect.poll(async () => (await bridge.prisma.channel.findFirst()).roster).not.toHaveProperty(pubkey)

  expect(await finish()).toMatchObject({ state: 'declined', reason: 'scope_changed' })
  expect(bridge.shop.writes).toEqual([])
})

test('an agent whose key is revoked makes no write', async () => {
  // The second agent keeps the channel read, and so its roster live.
  const bridge = await createGoverned({ workflows: { assistant: REFUND_STEPS, reader: READING } })
  const finish = await heldBeforeWrite(bridge, bridge.lead)
  await revokeSigner(bridge.host, { name: 'assistant', reason: 'the key leaked' })

  expect(await finish()).toMatchObject({ state: 'declined', reason: 'signer_revoked' })
  expect(bridge.shop.writes).toEqual([])
})
