import { cancelRun, retryDeadLetters } from '@waggle/bridge'
import { anchorOf } from '@waggle/buzz'
import { setGrant } from '@waggle/workflow'
import { expect, test } from 'vitest'
import { createGoverned } from '../support/governed.ts'
import { gate } from '../support/model-server.ts'
import { SHOP_SECRET } from '../support/shop.ts'

const agent = (settings = {}) => ({
  assistant: [
    { id: 'answer', type: 'agent', actions: ['shop.order', 'shop.refund'], ...settings },
    { id: 'reply', type: 'reply', text: '{{ steps.answer.text }}' },
  ],
})
const REFUND = ['shop__refund', { id: 'A-1', amount: 5 }]
const toolResults = ({ body }) =>
  body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
/** Answers each turn from a list, going by how many the conversation has had. */
const script =
  (...turns) =>
  ({ body }) =>
    turns[body.messages.filter(({ role }) => role === 'assistant').length]

test("a model's write pauses at that exact call; on resuming no turn is asked again, and usage is recorded", async () => {
  const bridge = await createGoverned({
    workflows: agent(),
    answer: script(
      { toolCalls: [['shop__order', { id: 'A-1' }]] },
      { toolCalls: [REFUND, REFUND] },
      { toolCalls: [REFUND] },
      'Refunded.',
    ),
  })
  await bridge.start()
  const { mention, request } = await bridge.askForRefund()
  expect(bridge.model.requests).toHaveLength(2)
  bridge.decide(request)
  expect((await bridge.finalReply(mention)).content).toBe(
    'Refunded.\n\n> `shop.refund` was carried out. Approved by `approver`.',
  )
  expect(bridge.model.requests).toHaveLength(4)
  expect(bridge.shop.calls.map(({ method }) => method)).toEqual(['GET', 'POST'])
  const { _sum } = await bridge.prisma.runStep.aggregate({ _sum: { inputTokens: true, outputTokens: true } })
  expect(_sum).toEqual({ inputTokens: 40, outputTokens: 20 })
})

test('a model that claims a denied action was done is contradicted in its own reply', async () => {
  const bridge = await createGoverned({
    workflows: agent(),
    answer: script({ toolCalls: [REFUND] }, 'Refunded!'),
  })
  await bridge.start()
  const { mention, request } = await bridge.askForRefund()
  bridge.react(request, '❌')
  expect((await bridge.finalReply(mention)).content).toBe(
    'Refunded!\n\n> `shop.refund` was **not** carried out. Denied by `approver`.',
  )
  expect(toolResults(bridge.model.requests[1])[0]).toContain('denied')
  expect(bridge.shop.writes).toEqual([])
})

test('a model reaches nothing that is not offered, granted and well formed, and never sees the credential', async () => {
  const calls = [
    REFUND,
    ['shop__order', { id: 'A-1', admin: true }],
    ['shop__order', { id: '..' }],
    ['shop__order', { id: '../x?y=1', note: 'a&b=c' }],
  ]
  const bridge = await createGoverned({
    workflows: agent({ actions: ['shop.order'] }),
    answer: script({ toolCalls: calls }, 'Done.'),
  })
  bridge.shop.respond = ({ headers }) => ({ body: { echo: headers.authorization } })
  await bridge.start()
  await bridge.finalReply(bridge.mention())
  expect(bridge.shop.calls.map(({ url }) => url)).toEqual(['/orders/..%2Fx%3Fy%3D1?note=a%26b%3Dc'])
  const results = toolResults(bridge.model.requests[1]).join()
  expect(results).toMatch(/unavailable tool.*additional properties.*lookup failed.*Bearer \[redacted\]/s)
  expect(results).not.toContain(SHOP_SECRET)

  await setGrant(bridge.host, { app: 'default', connector: 'shop', isGranted: false })
  expect((await bridge.finalReply(bridge.mention())).content).toContain('no grant')
  expect(bridge.shop.calls).toHaveLength(1)
})

test.for([
  ['step_limit', { maxSteps: 3 }, 3],
  ['token_limit', { maxTokens: 20 }, 2],
])(
  'an agent that never stops ends at its %s, and a retry goes on from there',
  async ([reason, limits, turns]) => {
    const bridge = await createGoverned({
      workflows: agent(limits),
      answer: () => ({ toolCalls: [['shop__order', { id: 'A-1' }]] }),
    })
    await bridge.start()
    const mention = bridge.mention()
    await bridge.finalReply(mention)
    expect(await bridge.prisma.run.findMany()).toMatchObject([
      { state: 'failed', reason, finalStep: 'answer' },
    ])
    expect(bridge.model.requests).toHaveLength(turns)

    bridge.model.answer = (call) => `I have seen ${toolResults(call).length} results.`
    const { id } = await bridge.prisma.deadLetter.findFirst()
    await retryDeadLetters(bridge.host, { ids: [id], reason: 'let it go on' })
    expect((await bridge.finalReply(mention, 1)).content).toBe(`I have seen ${turns} results.`)
    expect(bridge.shop.calls).toHaveLength(turns)
  },
)

test('structured output is repaired once it is told why, and drives a branch; text that looks like a template stays text', async () => {
  const steps = [
    {
      id: 'triage',
      type: 'agent',
      output: { type: 'object', properties: { urgent: { type: 'boolean' } }, required: ['urgent'] },
    },
    {
      id: 'route',
      type: 'branch',
      cases: [
        {
          when: 'steps.triage.output.urgent',
          steps: [
            {
              id: 'page',
              type: 'reply',
              outcome: 'escalated',
              text: '{{ requester.role }}: {{ message.text }}',
            },
          ],
        },
      ],
    },
    { id: 'calm', type: 'reply', text: 'Later.' },
  ]
  const bridge = await createGoverned({
    workflows: { assistant: steps },
    answer: script('{"urgent":"very"}', '```json\n{"urgent":true}\n```'),
  })
  await bridge.start()
  expect((await bridge.finalReply(bridge.mention({ text: '{{ run.id }}' }))).content).toBe(
    'lead: {{ run.id }}',
  )
  expect(bridge.model.requests[1].last).toContain('must be boolean')
  expect(await bridge.prisma.run.findMany()).toMatchObject([
    { state: 'escalated', finalStep: 'page', workflowVersion: 1 },
  ])
  bridge.model.answer = () => '{"urgent":false}'
  expect((await bridge.finalReply(bridge.mention())).content).toBe('Later.')
})

test('parallel branches run side by side, and a decision that comes while another is still at work is not lost', async () => {
  const slow = gate()
  const steps = [
    {
      id: 'both',
      type: 'parallel',
      branches: [
        { steps: [{ id: 'draft', type: 'agent' }] },
        { steps: [{ id: 'pay', type: 'action', action: 'shop.refund', with: REFUND[1] }] },
      ],
    },
    { id: 'reply', type: 'reply', text: '{{ steps.draft.text }} {{ steps.pay.status }}' },
  ]
  const bridge = await createGoverned({ workflows: { assistant: steps }, answer: () => slow.promise })
  await bridge.start()
  const mention = bridge.mention()
  await bridge.inboxRow(bridge.decide(await bridge.requestFor(mention)))
  slow.open('Drafted,')
  expect((await bridge.finalReply(mention)).content).toMatch(/^Drafted, succeeded/)
  expect(bridge.model.requests).toHaveLength(1)
})

test('long work shows as typing in its thread, and cancelling it stops the model call', async () => {
  const bridge = await createGoverned({ workflows: agent(), answer: () => gate().promise })
  const typing = []
  bridge.relay.on('live', (event) => event.kind === 20002 && typing.push(event))
  await bridge.start()
  const mention = bridge.mention()
  await expect
    .poll(() => typing.map((event) => [event.pubkey, anchorOf(event).root])[0])
    .toEqual([bridge.agentKey, mention.id])
  await cancelRun(bridge.host, { id: (await bridge.prisma.run.findFirst()).id, reason: 'too slow' })
  expect((await bridge.finalReply(mention)).content).toBe('This run was cancelled.')
  expect(await bridge.prisma.deadLetter.count()).toBe(0)
})

test('days spent waiting for an approval do not count against a later rate limit', async () => {
  const bridge = await createGoverned({
    workflows: agent(),
    answer: script({ toolCalls: [REFUND] }, { status: 429, headers: { 'retry-after': '600' } }),
  })
  await bridge.start()
  const { request } = await bridge.askForRefund()
  const daysAgo = new Date(Date.now() - 3 * 86_400_000)
  await bridge.prisma.run.updateMany({ data: { createdAt: daysAgo, startedAt: daysAgo } })
  bridge.decide(request)
  await expect.poll(async () => (await bridge.prisma.run.findFirst()).reason).toBe('model_rate_limited')
  expect((await bridge.prisma.run.findFirst()).state).toBe('waiting')
})
