import { askFilter, cancelRun, explainEvent, getOverview, listAsks } from '@waggle/bridge'
import { actionFilter, getRunWork, listActions } from '@waggle/workflow'
import { expect, test } from 'vitest'
import { createGoverned } from '../support/governed.ts'
import { waggle } from '../support/processes.ts'
import { REFUND_STEPS } from '../support/refund-steps.ts'

const statesOf = (nodes) =>
  Object.assign(
    {},
    ...nodes.flatMap(({ id, state, arms }) => [{ [id]: state }, ...arms.map((arm) => statesOf(arm.nodes))]),
  )

test('the graph follows a run through parallel steps and a branch, to its end or its cancellation', async () => {
  const [order, refund, reply] = REFUND_STEPS
  const steps = [
    {
      id: 'both',
      type: 'parallel',
      branches: [{ steps: [order] }, { steps: [{ id: 'think', type: 'agent', prompt: 'a private prompt' }] }],
    },
    {
      id: 'size',
      type: 'branch',
      cases: [
        { when: 'steps.order.output.total > 500', steps: [{ id: 'large', type: 'reply', text: 'No.' }] },
      ],
      otherwise: [refund],
    },
    reply,
  ]
  const bridge = await createGoverned({ workflows: { assistant: steps } })
  await bridge.start()
  const workOf = async ({ mention }) => getRunWork(bridge.host, (await bridge.inboxRow(mention)).runs[0])
  const [approved, cancelled] = [await bridge.askForRefund(), await bridge.askForRefund('A-2')]
  const begun = { both: 'done', order: 'done', think: 'done', size: 'done', large: 'not_taken' }
  const waiting = await workOf(approved)
  expect(statesOf(waiting.graph)).toEqual({ ...begun, refund: 'waiting', reply: 'ahead' })
  expect(waiting).toMatchObject({
    inputTokens: 10,
    outputTokens: 5,
    workflowVersion: 1,
    actions: [{ state: 'pending' }],
  })
  expect(JSON.stringify(waiting)).not.toMatch(/private prompt|steps\.order/)

  bridge.decide(approved.request)
  await cancelRun(bridge.host, {
    id: (await bridge.inboxRow(cancelled.mention)).runs[0].id,
    reason: 'a test',
  })
  await Promise.all([approved, cancelled].map(({ mention }) => bridge.finalReply(mention)))
  expect(statesOf((await workOf(approved)).graph)).toEqual({ ...begun, refund: 'done', reply: 'done' })
  expect(statesOf((await workOf(cancelled)).graph)).toEqual({
    ...begun,
    refund: 'stopped',
    reply: 'not_reached',
  })
})

test('why says of each answer to a request whether it counted, and which check it failed', async () => {
  const bridge = await createGoverned()
  await bridge.start()
  const { request } = await bridge.askForRefund()
  async function why(...answer) {
    const { eventId: event } = await bridge.inboxRow(bridge.decide(request, ...answer))
    const { outcome, stoppedBy } = await explainEvent(bridge.host, { event })
    return [outcome, stoppedBy?.name]
  }
  expect(await why('approve', bridge.lead)).toEqual([
    'not_counted',
    'The author is a person who may decide it',
  ])
  expect(await why('maybe')).toEqual(['not_counted', 'It is a plain approval or denial'])
  expect(await why('approve')).toEqual(['counted', undefined])
  expect(await why('deny')).toEqual(['not_counted', 'It came first, and in time'])
})

test('the lists and the overview page and count 10,000 approvals and actions', async () => {
  const bridge = await createGoverned()
  const { host, db } = bridge
  const worker = await bridge.start()
  await bridge.askForRefund()
  await worker.stop()
  await db.pool.query(`
    WITH made AS MATERIALIZED (SELECT gen_random_uuid() AS id, n FROM generate_series(1, 10000) n),
    parts AS (INSERT INTO "OutboxPart" SELECT (jsonb_populate_record(t, jsonb_build_object('id', made.id, 'eventId', made.id))).* FROM "OutboxPart" t, made),
    asks AS (INSERT INTO "Ask" SELECT (jsonb_populate_record(t, jsonb_build_object('id', made.id, 'messageId', made.id, 'key', n))).* FROM "Ask" t, made)
    INSERT INTO "Action" SELECT (jsonb_populate_record(t, jsonb_build_object('id', made.id, 'key', n,
      'state', CASE WHEN n <= 3 THEN 'reconciliation_required' ELSE 'pending' END))).* FROM "Action" t, made`)

  const approvals = (filter) => listAsks(host, askFilter.parse({ kind: 'approval', ...filter }))
  const first = await approvals()
  expect(first.counts).toEqual({ open: 1001, answered: 0, expired: 0, cancelled: 0 })
  expect(first.rows[0]).toMatchObject({
    subject: 'shop.refund',
    requester: 'lead',
    link: expect.stringMatching(/^buzz:/),
  })
  const second = await approvals({ cursor: first.older })
  expect(new Set([...first.rows, ...second.rows].map(({ id }) => id)).size).toBe(100)
  expect((await approvals({ kind: 'handoff' })).rows).toEqual([])
  expect(
    (await listActions(host, actionFilter.parse({ state: 'reconciliation_required' }))).rows,
  ).toHaveLength(3)
  expect((await getOverview(host)).attention.map(({ title }) => title)).toEqual(
    expect.arrayContaining(['3 actions need reconciling', '1,000+ approvals are pending']),
  )
})

test('the commands show what a mapping would cancel, cancel a run, reconcile an action and set a policy', async () => {
  const bridge = await createGoverned()
  await bridge.start()
  const run = (words, input) => waggle(bridge.env, words.split(' '), input)
  const [doubtful, waiting] = [await bridge.askForRefund(), await bridge.askForRefund('A-2')]
  bridge.shop.respond = () => ({ status: 500 })
  bridge.decide(doubtful.request)
  await bridge.finalReply(doubtful.mention)
  const [{ id: runId }] = (await bridge.inboxRow(waiting.mention)).runs
  const { id } = await bridge.prisma.action.findFirst({ where: { state: 'reconciliation_required' } })

  const preview = await run('mapping apply - --dry-run', JSON.stringify(bridge.document))
  expect(preview.stdout).toMatch(
    new RegExp(`would cancel 1 pending approval:\\n.*\\nshop.refund +lead +#support +${runId}`),
  )
  const misuses = [
    `action reconcile ${id} --reason x`,
    `action reconcile ${id} --took-effect --no-effect --reason x`,
    'app mode default observe',
    'connector policy shop ask',
  ]
  expect((await Promise.all(misuses.map((words) => run(words)))).map(({ status }) => status)).toEqual([
    2, 2, 2, 2,
  ])

  expect((await run(`action reconcile ${id} --no-effect --reason looked`)).stdout).toContain('had no effect')
  expect(await bridge.prisma.action.findUnique({ where: { id } })).toMatchObject({
    state: 'failed',
    reconciledReason: 'looked',
  })
  await run(`run cancel ${runId} --reason mistake`)
  expect((await bridge.finalReply(waiting.mention)).content).toContain('This run was cancelled.')
  await run('connector policy shop.refund ask --self-approval --expires-in 60')
  expect((await run('connector list')).stdout).toMatch(
    /shop.refund +1 +write +stored +default +ask, for 60 s, self-approval/,
  )
})
