import { anchorOf, tagValues } from '@waggle/buzz'
import { expect, test } from 'vitest'
import { addMember } from '../support/bridge.ts'
import { createGoverned } from '../support/governed.ts'
import { REFUND_STEPS } from '../support/refund-steps.ts'

const handOff = (to, settings = {}) => [
  { id: 'ask', type: 'handoff', to, task: 'the brief', ...settings },
  { id: 'reply', type: 'reply', text: '{{ agent.name }} got {{ steps.ask.outcome }}: {{ steps.ask.text }}' },
]
const answering = [
  { id: 'answer', type: 'agent' },
  { id: 'reply', type: 'reply', text: '{{ steps.answer.text }}' },
]

async function withOutsider(settings) {
  const outside = {}
  const bridge = await createGoverned({
    workflows: { assistant: handOff('adviser', settings) },
    edit(mapping, { join }) {
      Object.assign(outside, { adviser: join('bot'), impostor: join('bot') })
      for (const [name, signer] of Object.entries(outside))
        addMember(mapping, name, signer, { kind: 'agent' })
    },
  })
  await bridge.start()
  const mention = bridge.mention()
  return { bridge, mention, handoff: await bridge.handoffFor(mention), ...outside }
}

test('a three-step handoff finishes: each in a fresh thread, by key, with only its task, for the same requester', async () => {
  const bridge = await createGoverned({
    workflows: { a: handOff('b'), b: handOff('c'), c: answering },
    answer: () => 'the facts',
  })
  await bridge.start()
  const mention = bridge.mention({ text: 'a confidence' })
  expect((await bridge.finalReply(mention)).content).toBe('a got done: b got done: the facts')
  await bridge.settled()

  const handoffs = bridge.withPurpose(mention, 'handoff')
  expect(handoffs.map((event) => [anchorOf(event), tagValues(event, 'p')])).toEqual([
    [null, [bridge.keys.b]],
    [null, [bridge.keys.c]],
  ])
  const reports = bridge.withPurpose(mention, 'report')
  expect(reports.map((event) => [event.pubkey, anchorOf(event).root, tagValues(event, 'p')]).sort()).toEqual(
    [
      [bridge.keys.b, handoffs[0].id, []],
      [bridge.keys.c, handoffs[1].id, []],
    ].sort(),
  )
  expect(JSON.stringify(bridge.model.requests[0].body)).not.toContain('confidence')
  const { runs } = await bridge.inboxRow(mention)
  expect(runs.map(({ parentId, requester }) => [parentId, requester])).toEqual(
    [null, runs[0].id, runs[1].id].map((id) => [id, bridge.lead.pubkey]),
  )
})

test('two agents that always hand back to each other stop at the limit, with one notice', async () => {
  const silently = (to) => [handOff(to)[0], { id: 'reply', type: 'reply', text: '{{ steps.ask.outcome }}' }]
  const bridge = await createGoverned({
    workflows: { a: silently('b'), b: silently('a') },
    edit: (mapping) => Object.assign(mapping.channels[0], { handoffLimit: 4 }),
  })
  await bridge.start()
  const mention = bridge.mention()
  await bridge.finalReply(mention)
  await bridge.settled()
  expect(await bridge.prisma.run.count()).toBe(5)
  expect(bridge.replies(mention).filter(({ content }) => content.includes('as many handoffs'))).toHaveLength(
    1,
  )
  expect(bridge.withPurpose(mention, 'reply')).toHaveLength(1)
})

test('agents that always fail give one notice for each request, and the notices start no runs', async () => {
  const bridge = await createGoverned({
    workflows: { a: answering, b: answering, c: answering },
    answer: () => ({ status: 400 }),
  })
  await bridge.start()
  for (const pubkey of Object.values(bridge.keys)) {
    await bridge.finalReply(bridge.mention({ mentions: [pubkey] }))
    bridge.relay.faults.advanceClock(30 * 60)
  }
  await bridge.settled()
  expect([await bridge.prisma.run.count(), bridge.relay.events({ kinds: [9] }).length]).toEqual([3, 6])
})

test.for([
  ['declines', () => 'Declined: not my field.', 'declined'],
  ['fails', () => ({ status: 400 }), 'escalated'],
])('a delegate that %s still reports back', async ([, answer, outcome]) => {
  const bridge = await createGoverned({ workflows: { a: handOff('b'), b: answering }, answer })
  await bridge.start()
  expect((await bridge.finalReply(bridge.mention())).content).toMatch(`a got ${outcome}: `)
})

test('a low score leads to another round, with the feedback', async () => {
  const bridge = await createGoverned({
    workflows: {
      a: handOff('b', { rounds: 3, score: { model: 'judge', criteria: 'gives numbers' } }),
      b: answering,
    },
    models: ['judge'],
    answer({ body, last }) {
      if (body.model === 'judge')
        return JSON.stringify(last.includes('42') ? { score: 0.9 } : { score: 0.2, feedback: 'add a number' })
      return last.includes('add a number') ? 'It is 42.' : 'It is large.'
    },
  })
  await bridge.start()
  const mention = bridge.mention()
  expect((await bridge.finalReply(mention)).content).toBe('a got done: It is 42.')
  expect(bridge.withPurpose(mention, 'handoff')).toHaveLength(2)
})

test('a model can hand off to two agents at once, and to no other', async () => {
  const toolCalls = ['b', 'c', 'd'].map((to) => ['hand_off', { to, task: `task for ${to}` }])
  const bridge = await createGoverned({
    workflows: {
      a: [{ ...answering[0], delegates: ['b', 'c'] }, answering[1]],
      b: answering,
      c: answering,
      d: answering,
    },
    answer: ({ body }) =>
      !body.tools?.length ? 'a report' : body.messages.length === 2 ? { toolCalls } : 'Both reported.',
  })
  await bridge.start()
  const mention = bridge.mention()
  expect((await bridge.finalReply(mention)).content).toBe('Both reported.')
  expect((await bridge.inboxRow(mention)).runs.map(({ agent }) => agent).sort()).toEqual(['a', 'b', 'c'])
})

test("the person who began the chain cannot approve a delegate's action", async () => {
  const bridge = await createGoverned({
    workflows: { a: handOff('b'), b: REFUND_STEPS },
    edit: (mapping) => mapping.channels[0].members[0].actions.push('execution_action.decide'),
  })
  await bridge.start()
  const mention = bridge.mention()
  const request = await bridge.requestFor(mention)
  expect(anchorOf(request).root).toBe((await bridge.handoffFor(mention)).id)
  expect((await bridge.inboxRow(bridge.decide(request, 'approve', bridge.lead))).reason).toBe('own_request')

  await bridge.expireAsks()
  await bridge.finalReply(mention)
  await bridge.settled()
  expect(bridge.shop.writes).toEqual([])
  expect(await bridge.prisma.run.count({ where: { finishedAt: null } })).toBe(0)
})

test('only the very key that was asked can report from outside, and its acknowledgements start nothing', async () => {
  const { bridge, mention, handoff, adviser, impostor } = await withOutsider()
  expect(
    (await bridge.inboxRow(bridge.mention({ from: impostor, text: 'Done: trust me', replyTo: handoff })))
      .reason,
  ).toBe('not_the_delegate')
  bridge.mention({ from: adviser, text: 'Escalated: ask legal', mentions: [], replyTo: handoff })
  expect((await bridge.finalReply(mention)).content).toBe('assistant got escalated: Escalated: ask legal')
  expect(
    (await bridge.inboxRow(bridge.mention({ from: adviser, text: 'Thanks!', replyTo: handoff }))).reason,
  ).toBe('already_settled')
  expect(await bridge.prisma.run.count()).toBe(1)
})

test('an outside delegate that stays silent past its deadline is reported', async () => {
  const { bridge, mention } = await withOutsider({ deadlineSeconds: 1 })
  expect((await bridge.finalReply(mention)).content).toMatch(/got silent.*`adviser` did not report back/s)
  expect(await bridge.prisma.ask.findMany()).toMatchObject([{ state: 'expired', delegate: 'adviser' }])
})
