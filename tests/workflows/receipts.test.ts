import { ensureUser, setReceiptRight } from '@waggle/access'
import { retryDeadLetters } from '@waggle/bridge'
import { purgeExpiredText } from '@waggle/bridge/pipeline'
import { createSigner } from '@waggle/buzz'
import { digestOf } from '@waggle/core/digest'
import { applyWorkflow, getFullReceipt, getReceipt, verifyReceipt } from '@waggle/workflow'
import { purgeExpiredResults } from '@waggle/workflow/execute'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { forAll, unlessRefused, withValue } from '../properties/support.ts'
import { addMember } from '../support/bridge.ts'
import { createGoverned } from '../support/governed.ts'
import { waggle } from '../support/processes.ts'
import { REFUND_STEPS } from '../support/refund-steps.ts'

const verify = (full, digest) => verifyReceipt(JSON.stringify(full), digest)
const withStatus = ({ checks }, wanted) =>
  checks.filter(({ status }) => status === wanted).map(({ subject, claim }) => `${subject} ${claim}`)
const runsOf = async (bridge, mention) => (await bridge.inboxRow(mention)).runs.map(({ id }) => ({ id }))

/** A run that hands off to one of Waggle's agents and to an outside one, and then refunds with approval. */
async function wholeStory() {
  const handOff = (to) => ({ steps: [{ id: to, type: 'handoff', to, task: 'check it' }] })
  let adviser = null
  const bridge = await createGoverned({
    workflows: {
      assistant: [
        { id: 'both', type: 'parallel', branches: [handOff('checker'), handOff('adviser')] },
        ...REFUND_STEPS,
      ],
      checker: [{ id: 'reply', type: 'reply', text: 'Done: fine' }],
    },
    edit(mapping, { join }) {
      adviser = join('bot')
      addMember(mapping, 'adviser', adviser, { kind: 'agent' })
    },
  })
  const worker = await bridge.start()
  const mention = bridge.mention({ text: 'ORDER-1' })
  await bridge.handoffFor(mention, 1)
  const brief = bridge.withPurpose(mention, 'handoff').find(({ content }) => content.includes('@adviser'))
  const report = bridge.decide(brief, 'Done: also fine', adviser)
  const request = await bridge.requestFor(mention)
  const decision = bridge.decide(request)
  const reply = await bridge.finalReply(mention)
  await bridge.settled()
  await worker.stop()
  const [run, delegateRun] = await runsOf(bridge, mention)
  return { bridge, mention, brief, report, request, decision, reply, run, delegateRun }
}

/** As a forger would, who knows how the digests are made. */
function rewritten(honest, change) {
  const { digest: _, ...full } = structuredClone(honest)
  change(full, full.receipt)
  const { digest: __, ...receipt } = full.receipt
  full.receipt.digest = digestOf(receipt)
  return { ...full, digest: digestOf(full) }
}

test('a receipt links everything, shows operators no text, and no kind of tampering gets past a check', async () => {
  const { bridge, mention, brief, report, request, decision, reply, run, delegateRun } = await wholeStory()
  const { host, approver, lead } = bridge
  const receipt = await getReceipt(host, run)
  expect(receipt).toMatchObject({
    mention: { eventId: mention.id, subject: 'lead' },
    mapping: { name: 'support', version: 1 },
    workflow: { name: 'assistant-flow', version: 1 },
    actions: [{ action: 'shop.refund', state: 'succeeded' }],
    decisions: [
      {
        request: { eventId: request.id },
        answer: 'approved',
        decision: { eventId: decision.id, subject: 'approver' },
      },
    ],
    reply: [{ eventId: reply.id }],
  })
  const handoffTo = (name) => receipt.handoffs.find(({ delegate }) => delegate === name)
  expect(handoffTo('adviser')).toMatchObject({
    request: { eventId: brief.id },
    outsideReport: { eventId: report.id },
  })
  expect(handoffTo('checker')).toMatchObject({ runId: delegateRun.id, report: [{ state: 'published' }] })
  const { id: actionId, salt, argumentsDigest } = await bridge.prisma.action.findFirst()
  for (const hidden of ['ORDER-1', 'fine', salt, argumentsDigest])
    expect(JSON.stringify(receipt)).not.toContain(hidden)

  const full = await getFullReceipt(host, run)
  expect(full.receipt).toEqual(receipt)
  expect(verify(full, receipt.digest).verdict).toBe('holds')
  // The delegate's workflow only replies, so no checkpoint recorded its version.
  const delegates = await getFullReceipt(host, delegateRun)
  expect([verify(delegates).verdict, delegates.receipt.workflow.version]).toEqual(['holds', 1])

  const decidedBy =
    (signer, subject, fields) =>
    (file, { decisions: [entry] }) => {
      const event = signer.sign({
        kind: 9,
        created_at: decision.created_at,
        tags: decision.tags,
        content: 'approve',
        ...fields,
      })
      delete file.events[decision.id]
      file.events[event.id] = event
      entry.decision = { ...entry.decision, eventId: event.id, author: signer.pubkey, subject }
    }
  const withMapping =
    (change) =>
    (file, { mapping }) => {
      change(file.mappings[1])
      mapping.digest = digestOf(file.mappings[1])
    }
  const otherAmount = (file) => Object.assign(file.arguments[actionId].value, { amount: 4000 })
  const tamperings = [
    ['Mention is signed', (file) => Object.assign(file.events[mention.id], { content: 'ORDER-2' })],
    ['Reply is signed', (file) => Object.assign(file.events[reply.id], { sig: request.sig })],
    ['Reply is signed', (file) => Object.assign(file.events, { [reply.id]: file.events[request.id] })],
    ['Reply is signed', (file) => delete file.events[reply.id]],
    [
      'Reply is signed',
      withMapping(({ agents }) => Object.assign(agents[0], { pubkey: createSigner().pubkey })),
    ],
    ['Reply bears the marker', (_, { reply: [part] }) => Object.assign(part, { eventId: request.id })],
    ['Reply bears the marker', (_, { reply: [part] }) => Object.assign(part, { parentId: request.id })],
    ['Reply is one whole message', (_, { reply: parts }) => parts.pop()],
    ['Mention is from someone', (_, edited) => Object.assign(edited, { channel: crypto.randomUUID() })],
    [
      'Mapping support, version 1',
      (file) => file.mappings[1].channels[0].members[0].actions.push('phase.advance'),
    ],
    ['Workflow matches', (file) => file.workflow.steps.shift()],
    [
      'Output of order',
      (file) => Object.assign(file.outputs, { order: file.outputs.order.replace(':40', ':41') }),
    ],
    ['Arguments of shop.refund', otherAmount],
    [
      'showed that action with exactly its arguments',
      (file, { actions: [action] }) =>
        Object.assign(action, { argumentsDigest: digestOf({ salt, digest: digestOf(otherAmount(file)) }) }),
    ],
    [
      'showed that action with exactly its arguments',
      (_, { actions: [action] }) => Object.assign(action, { action: 'shop.order' }),
    ],
    ['is a plain "approved"', decidedBy(approver, 'approver', { content: "don't approve" })],
    ['is a plain "approved"', decidedBy(approver, 'approver', { tags: [['e', mention.id, '', 'reply']] })],
    ['is by a person whom', decidedBy(lead, 'lead')],
    ['is by a person whom', decidedBy(createSigner(), 'approver')],
    ['is by a person whom', withMapping(({ actors }) => Object.assign(actors[1], { kind: 'agent' }))],
    [
      'is by a person whom',
      (file, edited) => {
        withMapping(({ channels }) => channels[0].members[0].actions.push('execution_action.decide'))(
          file,
          edited,
        )
        decidedBy(lead, 'lead')(file, edited)
      },
    ],
    [
      'was approved if its action was sent',
      (_, { decisions: [entry] }) => Object.assign(entry, { answer: null, decision: null }),
    ],
    ['holds nothing that the receipt does not name', (_, { decisions }) => decisions.pop()],
    [
      'from the key that was asked',
      (_, { handoffs }) =>
        Object.assign(
          handoffs.find(({ outsideReport }) => outsideReport),
          { answer: 'declined' },
        ),
    ],
    [
      "is addressed to that delegate's key",
      (_, { handoffs: [handoff] }) => Object.assign(handoff, { delegateKey: lead.pubkey }),
    ],
  ]
  expect(verify(rewritten(full, decidedBy(approver, 'approver', { content: 'Approved.' }))).verdict).toBe(
    'holds',
  )
  for (const [caughtBy, change] of tamperings)
    expect
      .soft(withStatus(verify(rewritten(full, change)), 'failed').join('\n'), String(change))
      .toContain(caughtBy)

  await forAll([fc.nat(), fc.jsonValue()], async (place, value) => {
    const changed = withValue(JSON.parse(JSON.stringify(full)), place, value)
    const { verdict } = (await unlessRefused(() => verify(changed))) ?? {}
    expect(verdict === 'holds').toBe(digestOf(changed) === digestOf(full))
  })

  // No signature covers this, so it takes a digest: the file's own, or a trusted one once that has been rewritten.
  const restate = (_, edited) => Object.assign(edited.run, { state: 'declined' })
  const careless = structuredClone(full)
  restate(careless, careless.receipt)
  expect(withStatus(verify(careless), 'failed')).toEqual([
    'File matches its digest',
    'Receipt matches its digest',
  ])
  expect(withStatus(verify(rewritten(full, restate), receipt.digest), 'failed')).toEqual([
    'Receipt has the digest that you gave',
  ])
  expect(() => verify(receipt)).toThrow('no signed events')
  expect(() => verifyReceipt('{"receipt":')).toThrow('not JSON')

  const expired = { db: bridge.db, settings: { ...bridge.settings, WAGGLE_RETENTION_DAYS: -1 } }
  await Promise.all([purgeExpiredText(expired), purgeExpiredResults(expired)])
  const purged = await getFullReceipt(host, run)
  const verdict = verify(purged, receipt.digest)
  expect(verdict.verdict).toBe('incomplete')
  expect(
    withStatus(verdict, 'passed').filter((line) => /signed|marker|plain|Output|Arguments|showed/.test(line)),
  ).toEqual([])
  const results = await Promise.all(
    [[], ['--allow-purged']].map((flags) =>
      waggle({}, ['receipt', 'verify', '-', ...flags], JSON.stringify(purged)),
    ),
  )
  expect(results.map(({ status }) => status)).toEqual([1, 0])
  expect(results[0].stdout).toMatch(/not checkable +Mention is signed by lead/)
})

test("a retry's receipt holds the action and the decision that it took over, across a change of mapping", async () => {
  const bridge = await createGoverned({
    workflows: { assistant: [...REFUND_STEPS.slice(0, 2), { id: 'think', type: 'agent' }, REFUND_STEPS[2]] },
    answer: () => ({ status: 401 }),
  })
  await bridge.start()
  const { mention, request } = await bridge.askForRefund()
  bridge.react(request, '✅')
  await bridge.finalReply(mention)
  await bridge.editMapping(({ channels }) => channels[0].members.pop())
  await applyWorkflow(
    bridge.host,
    { source: JSON.stringify({ name: 'assistant-flow', steps: REFUND_STEPS }) },
    [],
  )
  await retryDeadLetters(bridge.host, {
    ids: [(await bridge.prisma.deadLetter.findFirst()).id],
    reason: 'mended',
  })
  await bridge.finalReply(mention, 1)
  const full = await getFullReceipt(bridge.host, (await runsOf(bridge, mention))[1])
  expect(full.receipt).toMatchObject({
    mapping: { version: 2 },
    otherMappings: [{ version: 1 }],
    decisions: [{ answer: 'approved' }],
  })
  expect(verify(full).verdict).toBe('holds')
})

test('a full receipt takes a right that no role has, comes through a runner, and every grant and read is audited', async () => {
  const bridge = await createGoverned()
  const { host, prisma } = bridge
  const email = 'ada@example.test'
  await ensureUser(host, { email, name: 'Ada', role: 'admin', password: 'a long enough password' })
  // Like the web process, it has no key to open text with.
  const settings = { ...host.settings, WAGGLE_KEYS: `${host.settings.WAGGLE_DATA}/no-keys` }
  const ada = {
    ...host,
    settings,
    actor: { kind: 'person', userId: (await prisma.user.findFirst()).id, email, role: 'admin' },
  }
  const worker = await bridge.start()
  const { mention } = await bridge.askForRefund()
  const [run] = await runsOf(bridge, mention)

  await expect(getFullReceipt(ada, run)).rejects.toMatchObject({ code: 'forbidden' })
  await expect(
    getFullReceipt({ ...host, actor: { kind: 'agent', name: 'a', projectId: null } }, run),
  ).rejects.toMatchObject({ code: 'forbidden' })
  const row = {
    id: crypto.randomUUID(),
    runId: run.id,
    userId: ada.actor.userId,
    publicKey: Buffer.alloc(32, 9).toString('base64url'),
    expiresAt: new Date(Date.now() + 60_000),
  }
  await prisma.receiptRequest.create({ data: row })
  await expect
    .poll(() => prisma.receiptRequest.findFirst())
    .toMatchObject({ sealedAnswer: null, logRef: expect.any(String) })

  await setReceiptRight(host, { email, isGranted: true })
  const full = await getFullReceipt(ada, run)
  expect([verify(full).verdict, full.events[mention.id].content]).toEqual(['holds', 'A-1'])
  expect(await prisma.receiptRequest.count({ where: { id: { not: row.id } } })).toBe(0)
  await expect(getFullReceipt(await bridge.otherTenant(), run)).rejects.toMatchObject({ code: 'not_found' })
  await worker.stop()
  await expect(getFullReceipt(ada, run)).rejects.toThrow('No runner')
  await setReceiptRight(host, { email, isGranted: false })
  await expect(getFullReceipt(ada, run)).rejects.toMatchObject({ code: 'forbidden' })
  expect(
    await prisma.auditEntry.findMany({
      where: { action: { startsWith: 'receipt.' } },
      orderBy: { seq: 'asc' },
    }),
  ).toMatchObject([
    { action: 'receipt.grant', actor: 'host', target: email },
    { action: 'receipt.read_full', actor: email, target: run.id, detail: { digest: full.receipt.digest } },
    { action: 'receipt.withdraw_grant' },
  ])
})
