import { purgeExpiredText } from '@waggle/bridge/pipeline'
import { purgeExpiredResults } from '@waggle/workflow/execute'
import { expect, test } from 'vitest'
import { createGoverned } from '../support/governed.ts'
import { REFUND_STEPS } from '../support/refund-steps.ts'

async function purgeAllThatMayGo({ db, settings }) {
  const expired = { db, settings: { ...settings, WAGGLE_RETENTION_DAYS: -1 } }
  await purgeExpiredText(expired)
  await purgeExpiredResults(expired)
}

const DELEGATING = [
  { id: 'ask', type: 'handoff', to: 'b', task: 'A-1' },
  { id: 'reply', type: 'reply', text: '{{ steps.ask.text }}' },
]

test('a delegate that waits past the retention time keeps its task and its decision until it has finished', async () => {
  const bridge = await createGoverned({ workflows: { a: DELEGATING, b: REFUND_STEPS } })
  await bridge.start(['intake', 'publisher'])
  const runner = await bridge.start(['runner'])
  const { mention, request } = await bridge.askForRefund()
  await runner.stop()
  const decision = bridge.decide(request)
  await bridge.inboxRow(decision)

  await purgeAllThatMayGo(bridge)
  expect((await bridge.inboxRow(decision)).sealedEvent).not.toBeNull()
  await bridge.start(['runner'])
  expect((await bridge.finalReply(mention)).content).toContain('Refund succeeded.')

  await bridge.settled()
  await purgeAllThatMayGo(bridge)
  expect(await bridge.prisma.inboxEvent.count({ where: { sealedEvent: { not: null } } })).toBe(0)
  expect(await bridge.prisma.outboxPart.count({ where: { sealedText: { not: null } } })).toBe(0)
})

test('the arguments of an action that nobody reconciles are erased like any others', async () => {
  const bridge = await createGoverned()
  bridge.shop.respond = ({ method }) => (method === 'GET' ? { body: { total: 1 } } : { status: 500 })
  await bridge.setPolicy({ effect: 'allow' })
  await bridge.start()
  await bridge.finalReply(bridge.mention())
  await purgeAllThatMayGo(bridge)
  expect(await bridge.prisma.action.findMany()).toMatchObject([
    { state: 'reconciliation_required', sealedArguments: null },
  ])
})
