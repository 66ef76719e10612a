import { randomUUID } from 'node:crypto'
import { Kind, verifyEvent } from '@waggle/buzz'
import { describe, expect, test } from 'vitest'
import { connect } from './raw-socket.ts'
import {
  addMember,
  idsOf,
  info,
  newChannel,
  newMember,
  now,
  post,
  query,
  removeMember,
  say,
  scene,
  submit,
} from './target.ts'

const messagesIn = (...channels) => ({ kinds: [Kind.message], '#h': channels })
const manyChannels = () => Array.from({ length: 129 }, () => randomUUID())

describe('live events', () => {
  test('traps 1 and 2: one filter without `#h` gets history, and then no live message', async () => {
    const { person, agent, channel } = await scene()
    const mention = () => say(person, channel, [['p', agent.pubkey]])
    const [earlier, socket] = [await mention(), await connect(agent)]
    const byMention = await socket.subscribe({ kinds: [Kind.message], '#p': [agent.pubkey] })
    const mixed = await socket.subscribe(messagesIn(channel), {
      kinds: [Kind.profile],
      authors: [agent.pubkey],
    })
    const byChannel = await socket.subscribe({ ...messagesIn(channel), limit: 0 })
    expect([byMention.history, mixed.history, byChannel.history]).toEqual([[earlier], [earlier], []])
    const live = await mention()
    await expect.poll(() => byChannel.waiting().map(([, , { id }]) => id)).toContain(live.id)
    const profile = await submit(agent, Kind.profile, [], '{}')
    expect(await mixed.next()).toEqual(profile)
    expect(byMention.waiting()).toEqual([])
  })

  test('traps 3 and 4: reactions, deletions and rosters match `#h` without the tag, and tag nobody', async () => {
    const { person, agent, channel } = await scene()
    const [request, socket] = [await say(agent, channel), await connect(agent)]
    const watch = (kind, more = {}) => socket.subscribe({ kinds: [kind], '#h': [channel], limit: 0, ...more })
    const [reactions, deletions] = [await watch(Kind.reaction), await watch(Kind.deletion)]
    const newcomer = await newMember()
    const rosters = await watch(Kind.roster, { '#p': [newcomer.pubkey] })
    const reaction = await submit(person, Kind.reaction, [['e', request.id]], '✅')
    const deletion = await submit(person, Kind.deletion, [['e', reaction.id]])
    await say(person, channel, [['e', request.id, '', 'reply']])
    await addMember(person, channel, newcomer)
    expect([await reactions.next(), await deletions.next()]).toEqual([reaction, deletion])
    expect((await rosters.next()).tags.map(([name]) => name)).toEqual(['d', 'p', 'p', 'p'])
    expect(
      await query(agent, { kinds: [Kind.message, Kind.reaction], '#h': [channel], '#p': [agent.pubkey] }),
    ).toEqual([])
  })

  test('trap 2: being added or removed is told on a subscription of its own, and opens nothing', async () => {
    const { person, agent, channel } = await scene()
    const [later, socket] = [await newChannel(person), await connect(agent)]
    const notices = await socket.subscribe({
      kinds: [Kind.memberAdded, Kind.memberRemoved],
      '#p': [agent.pubkey],
    })
    const both = await socket.subscribe(messagesIn(channel, later))
    await addMember(person, later, agent)
    const added = verifyEvent(await notices.next())
    expect(added).toMatchObject({
      kind: Kind.memberAdded,
      pubkey: info.self,
      tags: [
        ['p', agent.pubkey],
        ['h', later],
      ],
    })
    expect(JSON.parse(added.content)).toEqual({
      type: 'member_added',
      channel_id: later,
      actor: person.pubkey,
    })
    await say(person, later)
    const heard = await say(person, channel)
    expect(await both.next()).toEqual(heard)
    await removeMember(person, later, agent)
    expect((await notices.next()).kind).toBe(Kind.memberRemoved)
  })

  test("removal closes a subscription only when it was the subscription's last channel", async () => {
    const { person, agent, channel } = await scene()
    const [own, socket] = [await newChannel(agent), await connect(agent)]
    const [single, both] = [
      await socket.subscribe(messagesIn(channel)),
      await socket.subscribe(messagesIn(channel, own)),
    ]
    await removeMember(person, channel, agent)
    expect((await socket.take('CLOSED', single.id))[2]).toBe('restricted: channel access revoked')
    await say(person, channel)
    const heard = await say(agent, own)
    expect(await both.next()).toEqual(heard)
    expect((await socket.subscribe(messagesIn(channel))).refusal).toBe('restricted: not a channel member')
  })

  test('trap 7: a late stamp is stored and sent, but `since` hides it from both history and the live feed', async () => {
    const { person, agent, channel } = await scene()
    const [socket, resumed] = [await connect(agent), { ...messagesIn(channel), since: now() - 5 }]
    const [all, recent] = [await socket.subscribe(messagesIn(channel)), await socket.subscribe(resumed)]
    const late = await say(person, channel, [], now() - 800)
    expect(await all.next()).toEqual(late)
    const fresh = await say(person, channel)
    expect(await recent.next()).toEqual(fresh)
    expect(await query(agent, resumed)).toEqual([fresh])
  })

  test('trap 11: what a socket missed is there for a query', async () => {
    const { person, agent, channel } = await scene()
    const socket = await connect(agent)
    await socket.subscribe(messagesIn(channel))
    socket.socket.pause()
    const missed = await say(person, channel)
    expect(await query(agent, { ...messagesIn(channel), since: now() - 960 })).toEqual([missed])
  })
})

describe('requests', () => {
  test('trap 20: CLOSE is echoed, and a malformed REQ gets only a NOTICE', async () => {
    const { agent, channel } = await scene()
    const socket = await connect(agent)
    const { id } = await socket.subscribe(messagesIn(channel))
    socket.send('CLOSE', id)
    expect(await socket.take('CLOSED')).toEqual(['CLOSED', id, ''])
    socket.send('REQ', 'too-many', ...Array(11).fill(messagesIn(channel)))
    expect((await socket.take('NOTICE'))[1]).toBe(
      'invalid message: Invalid message format: REQ contains 11 filters, maximum is 10',
    )
    await socket.subscribe(messagesIn(channel))
    expect(socket.frames).toEqual([])
  })

  test('name 128 channels at most', async () => {
    const member = await newMember()
    const filter = messagesIn(...manyChannels())
    expect((await (await connect(member)).subscribe(filter)).refusal).toBe(
      'restricted: too many explicit channels',
    )
    expect(await post(member, '/query', [filter])).toEqual({
      status: 400,
      body: { error: 'too many explicit channels' },
    })
    expect(await query(member, messagesIn(...manyChannels().slice(1)))).toEqual([])
  })

  test("cannot ask for other people's notices, and over HTTP must name kinds", async () => {
    const { person, agent, channel } = await scene()
    const socket = await connect(agent)
    expect((await socket.subscribe({ kinds: [Kind.memberAdded], '#p': [person.pubkey] })).refusal).toBe(
      'restricted: p-gated events require #p matching your pubkey',
    )
    const { refusal, history } = await socket.subscribe({ '#h': [channel] })
    expect(refusal).toBeUndefined()
    expect(history.map(({ kind }) => kind).sort()).toEqual([39000, 39001, 39002, 40099, 40099, 9000, 9007])
    expect(await post(agent, '/query', [{ '#h': [channel] }])).toEqual({
      status: 403,
      body: { error: 'restricted: p-gated kinds require #p tag matching your pubkey' },
    })
  })

  test('are answered newest first, then by id, with inclusive bounds and a `before_id` cursor', async () => {
    const { person, channel } = await scene()
    const [stamp, filter] = [now(), messagesIn(channel)]
    const events = await Promise.all([0, 1, 1, 1, 2].map((age) => say(person, channel, [], stamp - age)))
    const order = [events[0].id, ...idsOf(events.slice(1, 4)).sort(), events[4].id]
    const ask = async (more) => idsOf(await query(person, { ...filter, ...more }))
    expect(await ask({})).toEqual(order)
    expect(await ask({ since: stamp - 1, until: stamp - 1 })).toEqual(order.slice(1, 4))
    expect(await ask({ until: stamp - 1, before_id: order[2], limit: 2 })).toEqual(order.slice(3))
    expect((await post(person, '/query', [{ ...filter, before_id: order[2] }])).body.error).toBe(
      'before_id requires until to be set',
    )
    expect((await post(person, '/count', [filter, filter])).body).toEqual({ count: 10 })
    expect(await query(person, filter, filter)).toHaveLength(10)
    expect(idsOf((await (await connect(person)).subscribe(filter, filter)).history)).toEqual(order)
  })

  test('count several channels within inclusive bounds, and leave out what is deleted', async () => {
    const { person, channel } = await scene()
    const stamp = now()
    const [, , last] = await Promise.all([3, 2, 1].map((age) => say(person, channel, [], stamp - age)))
    const filter = {
      kinds: [9, 40003, 7],
      '#h': [channel, crypto.randomUUID()],
      since: stamp - 2,
      until: stamp - 1,
    }
    const count = async () => (await post(person, '/count', [filter])).body.count
    expect(await count()).toBe(2)
    await post(
      person,
      '/events',
      person.sign({
        kind: 5,
        created_at: stamp,
        content: '',
        tags: [
          ['h', channel],
          ['e', last.id],
        ],
      }),
    )
    expect(await count()).toBe(1)
  })

  test('apply one `#p` before the limit, and several after it', async () => {
    const { person, agent, channel } = await scene()
    const mention = await say(person, channel, [['p', agent.pubkey]], now() - 5)
    await say(person, channel)
    const ask = (...keys) => query(agent, { ...messagesIn(channel), '#p': keys, limit: 1 })
    expect(await ask(agent.pubkey)).toEqual([mention])
    expect(await ask(agent.pubkey, person.pubkey)).toEqual([])
  })
})
