import { currentSealer } from '@waggle/access'
import { retryDeadLetters } from '@waggle/bridge'
import { applyConnector, applyWorkflow, reconcileAction, setGrant } from '@waggle/workflow'
import { expect, test } from 'vitest'
import { createGoverned } from '../support/governed.ts'
import { gate } from '../support/model-server.ts'
import { spawnWorker } from '../support/processes.ts'
import { REFUND_STEPS } from '../support/refund-steps.ts'
import { asPerson } from '../support/store.ts'

const editManifest =
  (change) =>
  ({ host, manifest }) => {
    change(manifest)
    return applyConnector(host, { source: JSON.stringify(manifest) })
  }

const rosterChanges = (change) => async (bridge) => {
  const { rosterStamp } = await bridge.prisma.channel.findFirst()
  change(bridge)
  await expect
    .poll(async () => (await bridge.prisma.channel.findFirst()).rosterStamp)
    .toBeGreaterThan(rosterStamp)
}

test.for([
  [null, () => {}],
  [
    'workflow_changed',
    ({ host }) =>
      applyWorkflow(
        host,
        {
          source: JSON.stringify({
            name: 'assistant-flow',
            steps: REFUND_STEPS.with(2, { id: 'reply', type: 'reply', text: 'New.' }),
          }),
        },
        [],
      ),
  ],
  ['mapping_changed', (bridge) => bridge.editMapping(() => {})],
  [
    'decider_changed',
    rosterChanges(({ relay, channelId, approver }) => relay.removeMember(channelId, approver.pubkey)),
  ],
  ['scope_changed', rosterChanges(({ join }) => join())],
  ['grant_changed', ({ host }) => setGrant(host, { app: 'default', connector: 'shop', isGranted: false })],
  ['policy_changed', (bridge) => bridge.setPolicy({ effect: 'allow' })],
  [
    'manifest_changed',
    editManifest((manifest) => Object.assign(manifest.transport, { url: `${manifest.transport.url}/v2` })),
  ],
  [
    'schema_changed',
    editManifest(({ actions }) =>
      Object.assign(actions.refund.arguments.properties.amount, { maximum: 100 }),
    ),
  ],
  ['action_changed', editManifest(({ actions }) => Object.assign(actions.refund, { method: 'PUT' }))],
  [
    'arguments_changed',
    async ({ prisma }) =>
      prisma.action.updateMany({
        data: { sealedArguments: (await currentSealer(prisma, 'message'))('{"amount":4000,"id":"A-1"}') },
      }),
  ],
])('between approval and dispatch: %s', async ([reason, change]) => {
  const bridge = await createGoverned()
  const [runner] = await Promise.all([bridge.start(['runner']), bridge.start(['intake', 'publisher'])])
  const { mention, request } = await bridge.askForRefund()
  await runner.stop()
  expect((await bridge.inboxRow(bridge.decide(request))).state).toBe('admitted')
  await change(bridge)
  await bridge.start(['runner'])

  const { content } = await bridge.finalReply(mention)
  expect(await bridge.prisma.action.findMany()).toMatchObject([
    { state: reason ? 'refused' : 'succeeded', reason },
  ])
  expect(content.includes('was **not** carried out')).toBe(reason !== null)
  expect(bridge.shop.writes).toHaveLength(reason ? 0 : 1)
})

test('a change withdraws a pending request at once, without waiting for someone to approve it', async () => {
  const bridge = await createGoverned()
  await bridge.start()
  const { mention, request } = await bridge.askForRefund()
  await bridge.editMapping(() => {})
  expect((await bridge.finalReply(mention)).content).toContain('The mapping changed')
  expect((await bridge.inboxRow(bridge.decide(request))).reason).toBe('already_settled')
})

test('an approved action waits while nobody can confirm the roster', async () => {
  const bridge = await createGoverned()
  const [runner, intake] = await Promise.all([
    bridge.start(['runner']),
    bridge.start(['intake']),
    bridge.start(['publisher']),
  ])
  const { mention, request } = await bridge.askForRefund()
  await runner.stop()
  await bridge.inboxRow(bridge.decide(request))
  await intake.stop()
  bridge.relay.removeMember(bridge.channelId, bridge.approver.pubkey)
  await bridge.start(['runner'])
  await expect.poll(() => bridge.prisma.run.findFirst()).toMatchObject({ reason: 'awaiting_roster' })
  await bridge.start(['intake'])
  expect((await bridge.finalReply(mention)).content).toContain('may no longer decide it')
  expect(bridge.shop.writes).toEqual([])
})

test('a refusal is a failure, and anything less certain needs reconciling; neither is sent twice', async () => {
  const bridge = await createGoverned()
  await editManifest((manifest) => Object.assign(manifest, { timeoutSeconds: 2 }))(bridge)
  await bridge.setPolicy({ effect: 'allow' })
  const answers = {
    refused: () => ({ status: 422 }),
    broken: () => ({ status: 503 }),
    moved: () => ({ status: 307, headers: { location: '/orders/elsewhere/refunds' } }),
    dropped: (request) => request.socket.destroy() && gate().promise,
    silent: () => gate().promise,
  }
  bridge.shop.respond = ({ method, url }, request) =>
    method === 'GET' ? { body: { total: 1 } } : answers[url.split('/')[2]](request)
  await bridge.start()
  const replies = await Promise.all(
    Object.keys(answers).map((text) => bridge.finalReply(bridge.mention({ text }))),
  )
  expect(replies.map(({ content }) => content.includes('its outcome is unknown'))).toEqual([
    false,
    true,
    true,
    true,
    true,
  ])
  expect(await bridge.prisma.run.count({ where: { state: 'escalated' } })).toBe(5)
  expect(bridge.shop.writes).toHaveLength(5)
})

test('kill -9 during the call leaves it to an administrator to reconcile, once, on the record', async () => {
  const bridge = await createGoverned({ env: { WAGGLE_LEASE_SECONDS: '2' } })
  await bridge.setPolicy({ effect: 'allow' })
  bridge.shop.respond = ({ method }) => (method === 'GET' ? { body: { total: 1 } } : gate().promise)
  await bridge.start(['intake', 'publisher'], { WAGGLE_LEASE_SECONDS: '30' })
  const runner = await spawnWorker(bridge.env, 'runner')
  const mention = bridge.mention()
  await expect.poll(() => bridge.shop.writes.length).toBe(1)
  expect(await bridge.prisma.action.findMany()).toMatchObject([{ state: 'dispatching' }])
  await runner.kill()
  await bridge.start(['runner'])
  expect((await bridge.finalReply(mention)).content).toContain('its outcome is unknown')

  const { id, state } = await bridge.prisma.action.findFirst()
  expect(state).toBe('reconciliation_required')
  const settlement = { id, tookEffect: true, reason: 'it is in the ledger' }
  await expect(reconcileAction(asPerson(bridge.host, 'operator'), settlement)).rejects.toMatchObject({
    code: 'forbidden',
  })
  await expect(reconcileAction(await bridge.otherTenant(), settlement)).rejects.toMatchObject({
    code: 'not_found',
  })
  await reconcileAction(asPerson(bridge.host, 'admin'), settlement)
  await expect(reconcileAction(bridge.host, settlement)).rejects.toMatchObject({ code: 'conflict' })
  expect(await bridge.prisma.auditEntry.findMany({ where: { action: 'action.reconcile' } })).toMatchObject([
    { actor: 'admin@example.test' },
  ])
  expect(bridge.shop.writes).toHaveLength(1)
})

test.for([
  ['the same workflow', false],
  ['a workflow whose step has been renamed', true],
])('retrying a run that failed after its action does not repeat it, under %s', async ([, isRenamed]) => {
  const steps = (id) => [
    REFUND_STEPS[0],
    { ...REFUND_STEPS[1], id },
    { id: 'say', type: 'agent' },
    { id: 'reply', type: 'reply', text: '{{ steps.say.text }}' },
  ]
  const bridge = await createGoverned({
    workflows: { assistant: steps('refund') },
    answer: () => ({ status: 401 }),
  })
  await bridge.setPolicy({ effect: 'allow' })
  await bridge.start()
  const mention = bridge.mention()
  expect((await bridge.finalReply(mention)).content).toMatch(/could not finish.*was carried out/s)

  bridge.model.answer = () => 'All done.'
  if (isRenamed)
    await applyWorkflow(
      bridge.host,
      { source: JSON.stringify({ name: 'assistant-flow', steps: steps('pay') }) },
      [],
    )
  await retryDeadLetters(bridge.host, {
    ids: [(await bridge.prisma.deadLetter.findFirst()).id],
    reason: 'new key',
  })
  expect((await bridge.finalReply(mention, 1)).content).toBe('All done.\n\n> `shop.refund` was carried out.')
  expect(bridge.shop.calls.map(({ method }) => method)).toEqual(
    isRenamed ? ['GET', 'POST', 'GET'] : ['GET', 'POST'],
  )
})

test('a retry whose step now has other arguments neither sends it again nor claims it', async () => {
  const steps = (amount) => [
    { id: 'refund', type: 'action', action: 'shop.refund', with: { id: 'A-1', amount } },
    { id: 'say', type: 'agent' },
    { id: 'reply', type: 'reply', text: `Refunded ${amount}.` },
  ]
  const bridge = await createGoverned({ workflows: { assistant: steps(5) }, answer: () => ({ status: 401 }) })
  await bridge.setPolicy({ effect: 'allow' })
  await bridge.start()
  const mention = bridge.mention()
  await bridge.finalReply(mention)

  bridge.model.answer = () => 'ok'
  await applyWorkflow(
    bridge.host,
    { source: JSON.stringify({ name: 'assistant-flow', steps: steps(50) }) },
    [],
  )
  await retryDeadLetters(bridge.host, {
    ids: [(await bridge.prisma.deadLetter.findFirst()).id],
    reason: 'corrected',
  })
  expect((await bridge.finalReply(mention, 1)).content).toContain('with other arguments')
  expect(bridge.shop.writes).toMatchObject([{ body: { amount: 5 } }])
})
