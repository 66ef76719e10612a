import { retryDeadLetters } from '@waggle/bridge'
import { applyWorkflow } from '@waggle/workflow'
import { expect, test } from 'vitest'
import { createGoverned } from '../support/governed.ts'
import { gate } from '../support/model-server.ts'

const refunding = (id) => [
  { id: 'refund', type: 'action', action: 'shop.refund', with: { id, amount: 5 } },
  { id: 'reply', type: 'reply', text: 'Refund {{ steps.refund.status }}.' },
]
const handOff = (id, settings = {}) => ({ id, type: 'handoff', to: 'b', task: 'refund it', ...settings })
const REPLY = { id: 'reply', type: 'reply', text: 'Finished.' }

async function startAllowing(options) {
  const bridge = await createGoverned(options)
  await bridge.setPolicy({ effect: 'allow' })
  await bridge.start()
  return { bridge, mention: bridge.mention() }
}

test("retrying a run under a corrected workflow does not repeat its delegate's write", async () => {
  const { bridge, mention } = await startAllowing({
    workflows: { a: [handOff('ask'), { id: 'say', type: 'agent' }, REPLY], b: refunding('A-1') },
    answer: () => ({ status: 400 }),
  })
  await bridge.finalReply(mention)
  const source = JSON.stringify({ name: 'a-flow', steps: [handOff('ask'), REPLY] })
  await applyWorkflow(bridge.host, { source }, [])
  const { id } = await bridge.prisma.deadLetter.findFirst()
  await retryDeadLetters(bridge.host, { ids: [id], reason: 'corrected' })

  expect((await bridge.finalReply(mention, 1)).content).toBe('Finished.')
  expect(bridge.withPurpose(mention, 'handoff')).toHaveLength(2)
  expect(bridge.shop.writes).toHaveLength(1)
})

test('another round on a task of the greatest length is handed over, and does not repeat the write', async () => {
  const settings = { task: 'x'.repeat(15_000), rounds: 2, score: { criteria: 'is polite' } }
  const { bridge, mention } = await startAllowing({
    workflows: { a: [handOff('ask', settings), REPLY], b: refunding('A-1') },
    answer: () => JSON.stringify({ score: 0, feedback: 'say please' }),
  })
  expect((await bridge.finalReply(mention)).content).toBe('Finished.')
  expect(bridge.withPurpose(mention, 'handoff')[1].content).toContain('say please')
  await bridge.settled()
  expect(bridge.withPurpose(mention, 'report')[1].content).toContain('was carried out')
  expect(bridge.shop.writes).toHaveLength(1)
})

test('two handoffs to one delegate make two writes if their arguments differ', async () => {
  const { bridge, mention } = await startAllowing({
    workflows: {
      a: [handOff('first', { task: 'A-1' }), handOff('second', { task: 'B-2' }), REPLY],
      b: refunding('{{ message.words | slice: 0, 3 }}'),
    },
  })
  await bridge.finalReply(mention)
  expect(bridge.shop.writes.map(({ url }) => url)).toEqual(['/orders/A-1/refunds', '/orders/B-2/refunds'])
})

test.for(['allow', 'ask'])(
  'two handoffs at once make one write, when the policy is to %s',
  async (effect) => {
    const bothAreThinking = gate()
    const branches = ['first', 'second'].map((id) => ({ steps: [handOff(id)] }))
    const bridge = await createGoverned({
      workflows: {
        a: [{ id: 'both', type: 'parallel', branches }, REPLY],
        b: [{ id: 'think', type: 'agent' }, ...refunding('A-1')],
      },
      answer: () => bothAreThinking.promise,
    })
    await bridge.setPolicy({ effect })
    await bridge.start()
    const mention = bridge.mention()
    await expect.poll(() => bridge.model.requests.length).toBe(2)
    bothAreThinking.open('Yes.')
    if (effect === 'ask') {
      await expect.poll(() => bridge.prisma.run.count({ where: { agent: 'b', state: 'waiting' } })).toBe(2)
      expect(await bridge.prisma.ask.count({ where: { kind: 'approval' } })).toBe(1)
      bridge.decide(await bridge.requestFor(mention))
    }
    await bridge.finalReply(mention)
    await bridge.settled()
    expect(bridge.shop.writes).toHaveLength(1)
    const reports = bridge.withPurpose(mention, 'report')
    expect(reports.filter(({ content }) => content.includes('was carried out'))).toHaveLength(2)
  },
)
