import { retryDeadLetters } from '@waggle/bridge'
import { anchorOf } from '@waggle/buzz'
import { expect, test } from 'vitest'
import { createBridge } from '../support/bridge.ts'

const IMPATIENT = { WAGGLE_LEASE_SECONDS: '2' }

async function signedPart({ prisma }) {
  await expect.poll(() => prisma.outboxPart.count({ where: { eventId: { not: null } } })).toBe(1)
  return prisma.outboxPart.findFirst()
}

test('mentions sent during downtime are all answered, oldest first, behind more than a page of chatter', async () => {
  const bridge = await createBridge()
  await (await bridge.start()).stop()
  const now = bridge.relay.now()
  const root = bridge.mention({ createdAt: now - 3 })
  const mentions = [root, ...[2, 1].map((age) => bridge.mention({ replyTo: root, createdAt: now - age }))]
  for (let count = 0; count < 1100; count++) bridge.mention({ mentions: [], createdAt: now })
  bridge.relay.faults.advanceClock(86_400)
  await bridge.start()
  await bridge.settled()
  const sent = bridge.relay.events({ kinds: [9], authors: [bridge.agentKey] })
  expect(sent.map((reply) => anchorOf(reply).parent)).toEqual(mentions.map(({ id }) => id))
})

test('after a long gap, a new thread is admitted before the rest has been read, and a follow-up waits for it', async () => {
  const bridge = await createBridge()
  await (await bridge.start()).stop()
  const root = bridge.mention({ createdAt: bridge.relay.now() - 3 })
  const followUp = bridge.mention({ replyTo: root, createdAt: bridge.relay.now() - 2 })
  const chatter = bridge.mention({ mentions: [] })
  for (let count = 0; count < 2500; count++)
    bridge.relay.faults.inject({ ...chatter, id: String(count).padStart(64, '0') })
  await bridge.start()
  const [early, late] = await Promise.all([root, followUp].map(bridge.inboxRow))
  // Rows of one batch share their time.
  expect(early.receivedAt.getTime()).toBeLessThan(late.receivedAt.getTime())
  await bridge.replyTo(followUp)
})

test('a mention whose live frame was dropped is found by the next pass', async () => {
  const bridge = await createBridge()
  await bridge.start()
  bridge.relay.faults.dropLiveFrames(true)
  const mention = bridge.mention()
  await bridge.replyTo(mention)
  expect((await bridge.inboxRow(mention)).source).toBe('catch_up')
})

test('a busy channel is not read whole at every pass, and yet no dropped mention is missed, however it is stamped', async () => {
  const bridge = await createBridge()
  const { relay, channelId } = bridge
  const earlier = (seconds) => ({ createdAt: relay.now() - seconds })
  const chatter = bridge.mention({ mentions: [], ...earlier(60) })
  for (let count = 0; count < 1500; count++)
    relay.faults.inject({ ...chatter, id: String(count).padStart(64, '0') })
  await bridge.start()
  relay.faults.dropLiveFrames(true)
  const readDuring = async (action) => {
    await bridge.settled()
    const before = relay.stats.queriedEvents
    await action()
    await bridge.settled()
    return relay.stats.queriedEvents - before
  }
  await bridge.settled()
  expect(await readDuring(() => bridge.replyTo(bridge.mention()))).toBeLessThan(1000)
  expect(await readDuring(() => bridge.replyTo(bridge.mention(earlier(800))))).toBeGreaterThan(1500)

  // The count stays the same, so only the next whole pass can find it.
  const hidden = bridge.mention(earlier(890))
  relay.submit(bridge.lead, {
    kind: 5,
    tags: [
      ['h', channelId],
      ['e', chatter.id],
    ],
  })
  await bridge.settled()
  expect(bridge.replies(hidden)).toEqual([])
  relay.faults.advanceClock(400)
  await bridge.replyTo(hidden)
})

test('the cursor stands still while queries fail or the signer is out of the channel', async () => {
  const bridge = await createBridge()
  await bridge.start()
  bridge.relay.faults.failQueries(true)
  bridge.relay.faults.dropLiveFrames(true)
  await bridge.untilReader('down', 'relay_error')
  const duringFailure = bridge.mention()
  bridge.relay.removeMember(bridge.channelId, bridge.agentKey)
  bridge.relay.faults.advanceClock(5000)
  bridge.relay.faults.failQueries(false)
  await expect
    .poll(() => bridge.prisma.channel.findFirst())
    .toMatchObject({ held: false, readerFault: 'not_channel_member' })
  const whileOut = bridge.mention()
  bridge.relay.faults.advanceClock(5000)
  bridge.relay.addMember(bridge.channelId, bridge.agentKey, 'bot')
  await bridge.replyTo(duringFailure)
  await bridge.replyTo(whileOut)
  await bridge.untilReader('live')
})

test('a channel is read with its second agent when the first is not in it', async () => {
  const bridge = await createBridge({ agents: [{ name: 'absent' }, { name: 'present' }] })
  bridge.relay.removeMember(bridge.channelId, bridge.keys.absent)
  await bridge.start()
  const mention = bridge.mention({ mentions: Object.values(bridge.keys) })
  expect((await bridge.replyTo(mention)).pubkey).toBe(bridge.keys.present)
  expect((await bridge.inboxRow(mention)).refusedAgents).toEqual({ absent: 'agent_not_on_roster' })
})

test('a frozen link is reported as down, then replaced, and what it missed is answered', async () => {
  const bridge = await createBridge({ env: IMPATIENT })
  await bridge.start()
  bridge.relay.faults.freeze()
  const mention = bridge.mention()
  await bridge.untilReader('down', 'unanswered')
  bridge.relay.faults.thaw()
  await bridge.replyTo(mention)
  await bridge.untilReader('live')
})

test('a lost acknowledgement leads to the same bytes again, not a second reply', async () => {
  const bridge = await createBridge({ env: IMPATIENT })
  await bridge.start()
  bridge.relay.faults.dropAcks(true)
  const mention = bridge.mention()
  await expect
    .poll(() => bridge.prisma.outboxPart.findFirst())
    .toMatchObject({ state: 'pending', reason: 'unanswered' })
  bridge.relay.faults.dropAcks(false)
  await bridge.settled()
  expect(bridge.replies(mention)).toHaveLength(1)
})

test.for([
  ['never reached the relay is signed again', 'swallowEvents', false],
  ['was stored without our knowing is not sent again', 'dropAcks', true],
])('after an outage longer than the clock window, a reply that %s', async ([, fault, keepsItsId]) => {
  const bridge = await createBridge()
  const { faults } = bridge.relay
  await bridge.start()
  faults[fault](true)
  const frames = bridge.relay.stats.frames
  const mention = bridge.mention()
  const { eventId } = await signedPart(bridge)
  await expect
    .poll(() => (keepsItsId ? bridge.replies(mention).length : bridge.relay.stats.frames - frames))
    .toBeGreaterThan(0)
  faults.goDown()
  faults[fault](false)
  faults.advanceClock(20 * 60)
  faults.comeBack()
  await bridge.settled()
  expect(bridge.replies(mention).map(({ id }) => id === eventId)).toEqual([keepsItsId])
})

test('a stale reply is not signed again until its absence is final', async () => {
  const bridge = await createBridge({ env: IMPATIENT })
  await bridge.start()
  bridge.relay.faults.swallowEvents(true)
  const mention = bridge.mention()
  const { eventId } = await signedPart(bridge)
  bridge.relay.faults.advanceClock(905)
  bridge.relay.faults.swallowEvents(false)
  const isPutOff = { reason: 'stale', availableAt: { gt: new Date(Date.now() + 9000) } }
  await expect.poll(() => bridge.prisma.outboxPart.count({ where: { eventId, ...isPutOff } })).toBe(1)
  expect(bridge.replies(mention)).toEqual([])

  bridge.relay.faults.advanceClock(100)
  await bridge.prisma.outboxPart.updateMany({ data: { availableAt: new Date() } })
  expect((await bridge.replyTo(mention)).id).not.toBe(eventId)
})

test('a reply that was stored and then deleted during an outage is not brought back', async () => {
  const bridge = await createBridge()
  await bridge.start()
  bridge.relay.faults.dropAcks(true)
  const mention = bridge.mention()
  const reply = await bridge.replyTo(mention)
  bridge.relay.faults.goDown()
  bridge.relay.faults.dropAcks(false)
  bridge.relay.submit(bridge.lead, {
    kind: 9005,
    tags: [
      ['h', bridge.channelId],
      ['e', reply.id],
    ],
  })
  bridge.relay.faults.advanceClock(20 * 60)
  bridge.relay.faults.comeBack()
  await bridge.settled()
  expect(await bridge.prisma.outboxPart.findMany()).toMatchObject([{ state: 'published', reason: 'deleted' }])
  expect(bridge.replies(mention)).toEqual([])
})

test('when the question has been deleted the reply goes to its thread, or else to the channel', async () => {
  const bridge = await createBridge()
  await bridge.start(['intake', 'runner'])
  const root = bridge.mention({ mentions: [] })
  const mentions = [bridge.mention({ replyTo: root }), bridge.mention()]
  for (const mention of mentions) {
    await bridge.inboxRow(mention)
    bridge.relay.deleteEvent(bridge.lead, mention)
  }
  await bridge.start(['publisher'])
  await bridge.settled()
  expect(mentions.map((mention) => bridge.replies(mention).map(anchorOf))).toEqual([
    [{ root: root.id, parent: root.id }],
    [null],
  ])
})

test('a refused reply becomes a dead letter, and retrying it reruns nothing', async () => {
  const bridge = await createBridge()
  await bridge.start()
  bridge.relay.faults.refuseEvents((event) =>
    event.pubkey === bridge.agentKey && event.kind === 9 ? 'invalid: channel is archived' : null,
  )
  const mention = bridge.mention()
  await bridge.settled()
  const letter = await bridge.prisma.deadLetter.findFirstOrThrow()
  expect(letter).toMatchObject({
    kind: 'delivery',
    errorClass: 'channel_archived',
    logRef: expect.stringMatching(/^log-/),
  })

  bridge.relay.faults.refuseEvents(null)
  await retryDeadLetters(bridge.host, { ids: [letter.id], reason: 'unarchived' })
  await bridge.settled()
  expect(bridge.replies(mention)).toHaveLength(1)
  expect([await bridge.prisma.run.count(), await bridge.prisma.outboxPart.count()]).toEqual([1, 1])
})

test.for([-3600, 3600])(
  'a relay whose clock is %i seconds off is answered, and its old messages are not',
  async (skew) => {
    let old = null
    const bridge = await createBridge({
      edit(_, { relay, mention }) {
        relay.faults.advanceClock(skew)
        old = mention({ createdAt: relay.now() - 30 })
      },
    })
    await bridge.start()
    await bridge.replyTo(bridge.mention())
    expect((await bridge.inboxRow(old)).reason).toBe('before_mapping')
  },
)

test('a reply that cannot be opened holds up no other, and ends as a dead letter', async () => {
  const bridge = await createBridge()
  const { prisma } = bridge
  await bridge.start(['intake', 'runner'])
  bridge.mention()
  await expect.poll(() => prisma.outboxPart.count()).toBe(1)
  await prisma.outboxPart.updateMany({ data: { sealedText: 'sealed to a key that is gone', attempts: 19 } })
  await bridge.start(['publisher'])

  await bridge.replyTo(bridge.mention())
  await expect.poll(() => prisma.deadLetter.findMany()).toMatchObject([{ errorClass: 'internal_error' }])
})
