import { purgeSurplusDenials } from '@waggle/bridge/pipeline'
import { createSigner } from '@waggle/buzz'
import { expect, test } from 'vitest'
import { nextTurn } from '../../packages/bridge/src/admission/turns.ts'
import { addMember, createBridge } from '../support/bridge.ts'

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))

test.each([
  ['one author', () => ['tenant', 'busy', 'flooder'], ['tenant', 'busy', 'quiet']],
  ['one channel', (index) => ['tenant', 'busy', `author ${index}`], ['tenant', 'calm', 'quiet']],
  ['one tenant', (index) => ['tenant', `channel ${index}`, `author ${index}`], ['other', 'calm', 'quiet']],
])('a flood from %s lines up behind a later mention from elsewhere', (name, flooder, bystander) => {
  const turnOf = ([tenant, channel, pubkey]) =>
    nextTurn(
      { channel: { tenantId: name + tenant, id: name + tenant + channel }, event: { pubkey } },
      0,
    ).getTime()
  const flood = times(10_000, (index) => turnOf(flooder(index)))
  const later = turnOf(bystander)
  expect(flood.filter((turn) => turn <= later).length).toBeLessThan(10)
  expect(flood).toEqual(flood.toSorted((a, b) => a - b))
})

test("someone who asks after a flood is answered ahead of it, and strangers' refusals go last", async () => {
  const quiet = createSigner()
  const bridge = await createBridge({ edit: (mapping) => addMember(mapping, 'quiet', quiet) })
  bridge.relay.addMember(bridge.channelId, quiet.pubkey, 'member')
  await bridge.start(['intake'])
  const stranger = bridge.mention({ from: bridge.join() })
  times(300, () => bridge.mention())
  const question = bridge.mention({ from: quiet })
  await bridge.inboxRow(question)

  await bridge.start(['runner'])
  await expect.poll(() => bridge.prisma.run.count({ where: { state: 'done' } })).toBe(301)
  const runs = await bridge.prisma.run.findMany({ orderBy: [{ startedAt: 'asc' }, { turn: 'asc' }] })
  expect(runs.findIndex(({ requester }) => requester === quiet.pubkey)).toBeLessThan(10)

  await bridge.start(['publisher'])
  await bridge.settled()
  const sent = bridge.relay.events({ kinds: [9], authors: [bridge.agentKey] }).map(({ id }) => id)
  expect(sent.indexOf(bridge.replies(question)[0].id)).toBeLessThan(10)
  expect(sent.indexOf(bridge.replies(stranger)[0].id)).toBe(301)
})

test("a flood of denials is cut back, the flooder's first, and what was erased is never judged again", async () => {
  const bridge = await createBridge()
  await bridge.start()
  const [flooder, newcomer] = [bridge.join(), bridge.join()]
  const denied = bridge.mention({ from: newcomer })
  times(40, () => bridge.mention({ from: flooder }))
  await bridge.replyTo(bridge.mention())
  await bridge.settled()
  const stored = (author) => bridge.prisma.inboxEvent.count({ where: { author: author.pubkey } })

  await purgeSurplusDenials(bridge, 10)
  expect(await stored(flooder)).toBe(40)

  bridge.relay.faults.advanceClock(2000)
  await bridge.settled()
  await purgeSurplusDenials(bridge, 10)
  expect(await Promise.all([flooder, newcomer, bridge.lead].map(stored))).toEqual([9, 1, 1])

  await bridge.editMapping((mapping) => addMember(mapping, 'flooder', flooder))
  await bridge.settled()
  expect(await bridge.prisma.run.count()).toBe(1)
  expect(await bridge.inboxRow(denied)).toMatchObject({ reason: 'actor_unmapped' })
})

test('a channel whose history is too large for one answer is read in smaller pages', async () => {
  const bridge = await createBridge()
  const mention = bridge.mention()
  const poster = bridge.join()
  // Each control character is six bytes of JSON.
  for (let index = 0; index < 24; index++) {
    const tags = [['h', bridge.channelId]]
    bridge.relay.faults.inject(
      poster.sign({
        kind: 9,
        created_at: mention.created_at + 1,
        tags,
        content: index + '\x01'.repeat(250_000),
      }),
    )
  }
  await bridge.start(undefined, { WAGGLE_RECONCILE_SECONDS: '30' })
  await bridge.replyTo(mention)
})

test('a signer that this host cannot open is reported, and holds up no other', async () => {
  const bridge = await createBridge({ agents: [{ name: 'broken' }, { name: 'sound' }] })
  await bridge.prisma.credential.updateMany({ where: { name: 'broken' }, data: { sealed: 'lost-key.a.b.c' } })
  await bridge.start()
  await bridge.replyTo(bridge.mention({ mentions: [bridge.keys.broken, bridge.keys.sound] }))
  expect(await bridge.prisma.signer.findFirst({ where: { pubkey: bridge.keys.broken } })).toMatchObject({
    publisherState: 'down',
    publisherFault: 'signer_unreadable',
  })
})
