import { anchorOf } from '@waggle/buzz'
import { expect, test } from 'vitest'
import { createGoverned } from '../support/governed.ts'
import { createAssistant, gate } from '../support/model-server.ts'

test('six mentions a second apart, in the thread of a busy agent, are answered one by one', async () => {
  const busy = gate()
  const bridge = await createAssistant(({ body }) =>
    busy.promise.then(() => `On ${body.messages.at(-1).content}`),
  )
  await bridge.start()
  const mentions = []
  for (let second = 0; second < 6; second++) {
    mentions.push(bridge.mention({ replyTo: mentions[0] }))
    await bridge.inboxRow(mentions.at(-1))
    bridge.relay.faults.advanceClock(1)
  }
  busy.open()
  await bridge.settled()
  const sent = bridge.relay.events({ kinds: [9], authors: [bridge.agentKey] })
  expect(sent.map((reply) => [anchorOf(reply).parent, reply.content])).toEqual(
    mentions.map(({ id, content }) => [id, `On lead: ${content}`]),
  )
  expect(await bridge.prisma.run.count()).toBe(6)
})

test('a long answer counts as sent only once the relay has taken it', async () => {
  const answer = 'word '.repeat(12_000)
  const bridge = await createAssistant(() => answer)
  const part = () => bridge.prisma.outboxPart.findFirst()
  await bridge.start()
  bridge.relay.faults.refuseEvents(({ kind }) => (kind === 9 ? 'error: internal server error' : null))
  const mention = bridge.mention()
  await expect.poll(part).toMatchObject({ state: 'pending', reason: 'relay_error' })
  bridge.relay.faults.refuseEvents(null)
  await expect.poll(part).toMatchObject({ state: 'published' })
  expect(bridge.replies(mention)).toMatchObject([{ content: answer }])
})

test('in observe mode, a write that nobody decides expires as denied, and the connector hears nothing of it', async () => {
  const bridge = await createGoverned({ mode: 'observe' })
  await bridge.start()
  const { mention } = await bridge.askForRefund()
  await bridge.expireAsks()
  expect((await bridge.finalReply(mention)).content).toContain('counts as a denial')
  expect(bridge.shop.writes).toEqual([])
})
