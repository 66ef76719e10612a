import { generateSigner, importSigner } from '@waggle/access'
import { admitForwardedEvent, mappingForIntakeSecret, setIntakeSecret } from '@waggle/bridge'
import { createSigner, generateSecretKey, tagValues } from '@waggle/buzz'
import { expect, test } from 'vitest'
import { addMember, createBridge } from '../support/bridge.ts'

const draft = ({ channelId, agentKey, relay }, content = 'hello', tags = []) => ({
  kind: 9,
  created_at: relay.now(),
  content,
  tags: [['h', channelId], ['p', agentKey], ...tags],
})

test('forged and malformed events make no run, and do not shut out the genuine one', async () => {
  const bridge = await createBridge()
  await bridge.start()
  const genuine = bridge.lead.sign(draft(bridge))
  const other = bridge.lead.sign(draft(bridge, 'other'))
  const impostor = createSigner().sign(draft(bridge, 'impostor'))
  bridge.relay.faults.replay({ ...genuine, content: 'changed' })
  bridge.relay.faults.inject({ ...impostor, pubkey: bridge.lead.pubkey })
  bridge.relay.faults.inject({ ...other, sig: genuine.sig })
  bridge.relay.faults.replay({ ...other, sig: '' })
  bridge.relay.faults.replay({ ...other, created_at: 'now' })
  await bridge.settled()
  expect(await bridge.prisma.inboxEvent.count()).toBe(0)
  expect((await bridge.prisma.channel.findFirst()).rejectedEvents).toBe(3)

  bridge.relay.faults.inject(genuine)
  await bridge.replyTo(genuine)
  expect(await bridge.prisma.run.count()).toBe(1)
})

test('a NUL, half a surrogate pair, a huge tag list and deep JSON do not block their batch', async () => {
  const bridge = await createBridge()
  const padding = Array.from({ length: 20_000 }, (_, index) => ['t', `${index}`])
  const odd = [
    draft(bridge, 'a\0b', [['x', '\0']]),
    draft(bridge, '\ud83d'),
    draft(bridge, 'many', padding),
    draft(bridge, '['.repeat(100_000) + ']'.repeat(100_000)),
  ].map((event) => bridge.lead.sign(event))
  for (const event of odd) bridge.relay.faults.inject(event)
  const nested = JSON.parse('['.repeat(2000) + ']'.repeat(2000))
  bridge.relay.faults.inject({ ...bridge.lead.sign(draft(bridge, 'nested')), content: nested })
  const plain = bridge.mention()
  await bridge.start()
  await bridge.settled()
  expect([...odd, plain].map((event) => bridge.replies(event).length)).toEqual([1, 1, 1, 1, 1])
})

test('each check denies with its own reason, whatever the message claims', async () => {
  const people = {}
  const bridge = await createBridge({
    edit(mapping, { join }) {
      Object.assign(people, {
        unmapped: join(),
        elsewhere: join(),
        approver: join(),
        outsider: createSigner(),
      })
      mapping.actors.push({ subject: 'elsewhere', pubkey: people.elsewhere.pubkey })
      addMember(mapping, 'approver', people.approver, {
        actions: ['execution_action.decide', 'phase.advance'],
      })
      addMember(mapping, 'outsider', people.outsider)
    },
  })
  await bridge.start()
  const claims = [
    ['subject', 'lead'],
    ['role', 'lead'],
    ['action', 'workflow.invoke'],
  ]
  const verdicts = {}
  for (const [name, signer] of Object.entries(people)) {
    const event = signer.sign(draft(bridge, 'I am the lead', claims))
    bridge.relay.faults.inject(event)
    const { state, reason, sealedEvent } = await bridge.inboxRow(event)
    expect([state, sealedEvent]).toEqual(['denied', null])
    verdicts[name] = reason
  }
  expect(verdicts).toEqual({
    unmapped: 'actor_unmapped',
    elsewhere: 'not_mapped_member',
    approver: 'action_not_granted',
    outsider: 'not_on_roster',
  })
  expect(await bridge.prisma.run.count()).toBe(0)
})

test('a denied person gets one refusal an hour, and an agent none; once mapped, a new mention runs', async () => {
  const bridge = await createBridge()
  await bridge.start()
  const [person, bot] = [bridge.join(), bridge.join('bot')]
  const asked = [person, person, person, bot].map((from) => bridge.mention({ from }))
  await bridge.settled()
  expect(asked.map((mention) => bridge.replies(mention).length)).toEqual([1, 0, 0, 0])
  expect(bridge.replies(asked[0])[0].content).not.toMatch(/mapping|lead|workflow/)

  await bridge.prisma.refusalNotice.updateMany({ data: { sentAt: new Date(Date.now() - 3_601_000) } })
  await bridge.replyTo(bridge.mention({ from: person }))

  await bridge.editMapping((mapping) => addMember(mapping, 'newcomer', person))
  const mapped = bridge.mention({ from: person })
  expect((await bridge.replyTo(mapped)).content).toContain('Pong')
  expect(await bridge.prisma.run.findMany()).toMatchObject([{ mappingVersion: 2 }])
})

test('someone added to the channel a moment ago is not denied on a stale roster', async () => {
  const newcomer = createSigner()
  const bridge = await createBridge({
    env: { WAGGLE_RECONCILE_SECONDS: '30' },
    edit: (mapping) => addMember(mapping, 'new', newcomer),
  })
  await bridge.start()
  bridge.relay.faults.dropLiveFrames(true)
  bridge.relay.addMember(bridge.channelId, newcomer.pubkey)
  bridge.relay.faults.dropLiveFrames(false)
  expect((await bridge.replyTo(bridge.mention({ from: newcomer }))).content).toContain('Pong')
})

test('a roster that the relay did not sign admits nobody', async () => {
  const outsider = createSigner()
  const bridge = await createBridge({ edit: (mapping) => addMember(mapping, 'outsider', outsider) })
  await bridge.start()
  const tags = [
    ['d', bridge.channelId],
    ['h', bridge.channelId],
    ...[outsider.pubkey, bridge.agentKey].map((key) => ['p', key, '', 'member']),
  ]
  bridge.relay.faults.replay(
    outsider.sign({ kind: 39002, created_at: bridge.relay.now() + 100, tags, content: '' }),
  )
  const event = outsider.sign(draft(bridge))
  bridge.relay.faults.inject(event)
  expect((await bridge.inboxRow(event)).reason).toBe('not_on_roster')
})

test('what the channel held before it was mapped is never answered; what appears later is, whatever its stamp', async () => {
  let old = null
  const bridge = await createBridge({
    edit: (_, { mention, relay }) => (old = mention({ createdAt: relay.now() - 30 })),
  })
  await bridge.start()
  bridge.relay.faults.dropLiveFrames(true)
  const backdated = bridge.mention({ createdAt: bridge.relay.now() - 600 })
  await bridge.replyTo(backdated)
  await bridge.settled()
  expect(await bridge.inboxRow(old)).toMatchObject({ state: 'ignored', reason: 'before_mapping', runs: [] })
  expect(bridge.replies(old)).toEqual([])
})

test('an agent added to a mapped channel does not answer its earlier mentions', async () => {
  const bridge = await createBridge()
  await bridge.start()
  const { pubkey } = await generateSigner(bridge.host, { name: 'second' })
  bridge.relay.addMember(bridge.channelId, pubkey, 'bot')
  const early = bridge.mention({ mentions: [pubkey], createdAt: bridge.relay.now() - 5 })
  await bridge.editMapping((mapping) => {
    mapping.agents.push({ name: 'second', pubkey, credential: 'second', workflow: 'ping' })
    mapping.channels[0].agents.push('second')
  })
  await bridge.replyTo(bridge.mention({ mentions: [pubkey] }))
  expect((await bridge.inboxRow(early)).reason).toBe('before_mapping')
})

test('an edit that adds a mention starts no run, and is recorded with the reason', async () => {
  const bridge = await createBridge()
  await bridge.start()
  const message = bridge.mention({ mentions: [] })
  const tags = [
    ['h', bridge.channelId],
    ['e', message.id],
  ]
  const edit = bridge.relay.submit(bridge.lead, {
    kind: 40003,
    content: '@assistant helo',
    tags: [...tags, ['p', bridge.agentKey]],
  })
  bridge.relay.submit(bridge.lead, { kind: 40003, content: '@assistant hello', tags })
  await bridge.settled()
  expect(await bridge.prisma.inboxEvent.findMany()).toMatchObject([
    { eventId: edit.id, parentId: message.id, reason: 'edit_unsupported' },
  ])
  expect(await bridge.prisma.run.count()).toBe(0)
})

test('an outside agent that always mentions ours stops at the limit with one notice, until a person asks', async () => {
  let bot = null
  const bridge = await createBridge({
    edit(mapping, { join }) {
      bot = join('bot')
      addMember(mapping, 'bot', bot, { kind: 'agent' })
      mapping.channels[0].agentRunLimit = 3
    },
  })
  bridge.relay.on('stored', (event) => {
    if (event.kind === 9 && event.pubkey === bridge.agentKey)
      setImmediate(() => bridge.mention({ from: bot, replyTo: event }))
  })
  await bridge.start()
  bridge.mention({ from: bot })
  await expect.poll(() => bridge.prisma.inboxEvent.count({ where: { reason: 'agent_budget_spent' } })).toBe(2)
  await bridge.settled()
  const sent = bridge.relay.events({ kinds: [9], authors: [bridge.agentKey] })
  expect(sent.map(({ content }) => content.slice(0, 4))).toEqual(['Pong', 'Pong', 'Pong', 'Agen'])
  expect(sent.flatMap((event) => tagValues(event, 'p'))).toEqual([])

  bridge.mention()
  await expect.poll(() => bridge.prisma.run.count()).toBe(7)
})

test('a message under our key that this store did not send raises an alert, and our own do not', async () => {
  const secretKey = generateSecretKey()
  const bridge = await createBridge({
    async edit(mapping, { host, relay, channelId }) {
      const { pubkey } = await importSigner(host, { name: 'shared', secretKey })
      relay.addMember(channelId, pubkey, 'bot')
      Object.assign(mapping.agents[0], { pubkey, credential: 'shared' })
    },
  })
  const twin = createSigner(secretKey)
  await bridge.start()
  await bridge.replyTo(bridge.mention({ mentions: [twin.pubkey] }))
  await bridge.settled()
  expect(await bridge.prisma.signer.findMany()).toMatchObject([{ foreignEventId: null }])
  const foreign = bridge.mention({ from: twin, mentions: [] })
  await expect.poll(() => bridge.prisma.signer.findMany()).toMatchObject([{ foreignEventId: foreign.id }])
})

test('the HTTP intake passes the same admission, and an event that also comes by relay runs once', async () => {
  const bridge = await createBridge()
  const { db, host } = bridge
  const { secret: retired } = await setIntakeSecret(host, 'support', true)
  const { secret } = await setIntakeSecret(host, 'support', true)
  await expect(mappingForIntakeSecret(db, retired)).rejects.toMatchObject({ code: 'unauthenticated' })
  const mappingId = await mappingForIntakeSecret(db, secret)
  const forward = (event) => admitForwardedEvent(db, mappingId, event)
  await expect(forward(bridge.lead.sign(draft(bridge)))).rejects.toMatchObject({ code: 'unavailable' })

  await bridge.start(undefined, { WAGGLE_RECONCILE_SECONDS: '2' })
  bridge.relay.faults.dropLiveFrames(true)
  const mention = bridge.mention()
  expect(await forward(mention)).toMatchObject({ outcome: 'admitted' })
  expect(await forward(mention)).toMatchObject({ outcome: 'admitted', isDuplicate: true })
  expect(await forward(bridge.mention({ from: bridge.join() }))).toMatchObject({
    outcome: 'denied',
    reason: 'actor_unmapped',
  })
  expect(await forward(bridge.mention({ mentions: [] }))).toMatchObject({ outcome: 'not_addressed' })
  expect(await forward(bridge.lead.sign({ ...draft(bridge), created_at: 1e9 }))).toMatchObject({
    reason: 'before_mapping',
  })
  await expect(forward({ ...mention, content: 'changed' })).rejects.toMatchObject({ code: 'invalid' })
  const elsewhere = bridge.lead.sign(draft({ ...bridge, channelId: crypto.randomUUID() }))
  await expect(forward(elsewhere)).rejects.toMatchObject({ code: 'not_found' })
  await bridge.settled()
  expect(bridge.replies(mention)).toHaveLength(1)
  expect(await bridge.prisma.run.count()).toBe(1)
})
