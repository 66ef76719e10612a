import { expect, test } from 'vitest'
import { createGoverned } from '../support/governed.ts'
import { gate } from '../support/model-server.ts'
import { REFUND_STEPS } from '../support/refund-steps.ts'

/** `a` hands a refund to `b` while it asks its model, whose refusal then fails it. */
async function withFailingDelegator() {
  const refusal = gate()
  const branches = [
    { steps: [{ id: 'ask', type: 'handoff', to: 'b', task: 'A-1' }] },
    { steps: [{ id: 'think', type: 'agent' }] },
  ]
  const bridge = await createGoverned({
    workflows: {
      a: [
        { id: 'both', type: 'parallel', branches },
        { id: 'reply', type: 'reply', text: 'Finished.' },
      ],
      b: REFUND_STEPS,
    },
    answer: () => refusal.promise,
  })
  await bridge.start()
  async function failDelegator(mention) {
    refusal.open({ status: 400 })
    expect((await bridge.finalReply(mention)).content).toContain('could not finish')
    return bridge.prisma.run.findFirst({ where: { agent: 'b' } })
  }
  return { bridge, failDelegator }
}

test('a delegate stops when its delegator ends, so a later approval does nothing', async () => {
  const { bridge, failDelegator } = await withFailingDelegator()
  const mention = bridge.mention()
  const request = await bridge.requestFor(mention)
  expect((await failDelegator(mention)).cancelledBy).toBe('its delegator')

  bridge.decide(request)
  await bridge.settled()
  expect(bridge.shop.writes).toEqual([])
  expect(bridge.withPurpose(mention, 'report')).toHaveLength(1)
})

test('a delegate whose handoff was never delivered does not stay queued after its delegator ends', async () => {
  const { bridge, failDelegator } = await withFailingDelegator()
  bridge.relay.faults.refuseEvents(({ tags }) =>
    tags.some((tag) => tag[3] === 'handoff') ? 'invalid: channel is archived' : null,
  )
  const mention = bridge.mention()
  await expect.poll(() => bridge.prisma.deadLetter.count()).toBe(1)
  await failDelegator(mention)
  await expect.poll(() => bridge.prisma.run.count({ where: { finishedAt: null } })).toBe(0)
})
