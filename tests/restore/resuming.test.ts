import { join } from 'node:path'
import { hostCaller, verifyAudit } from '@waggle/access'
import {
  explainEvent,
  getOverview,
  getRestore,
  resumeAfterRestore,
  retryDeadLetters,
  runDoctor,
  setChannelPaused,
} from '@waggle/bridge'
import { backUp, generateBackupKey, restoreBackup } from '@waggle/bridge/backups'
import { startWorker } from '@waggle/worker'
import { expect, onTestFinished, test } from 'vitest'
import { ALL_ROLES } from '../support/bridge.ts'
import { scratchFolder } from '../support/folders.ts'
import { createGoverned } from '../support/governed.ts'
import { REFUND_STEPS } from '../support/refund-steps.ts'
import { asPerson } from '../support/store.ts'
import { createTarget } from './support.ts'

const reason = 'a test'
const WORKFLOWS = {
  assistant: REFUND_STEPS,
  echo: [{ id: 'reply', type: 'reply', text: '{{ message.text }} {{ message.text }}' }],
  boss: [
    { id: 'task', type: 'handoff', to: 'assistant', task: 'B-1' },
    { id: 'reply', type: 'reply', text: 'Handed over.' },
  ],
}

/** Runs a deployment on past its backup, and leaves it dead with work at every stage. */
async function liveAndDie(backUpNow) {
  const old = await createGoverned({ workflows: WORKFLOWS })
  const { prisma, keys } = old
  const echo = (text, post) => old.mention({ text, mentions: [keys.echo], ...post })
  const long = (word) => echo(`${word} `.repeat(8000))
  const untilParts = (mention, count) =>
    expect.poll(() => prisma.outboxPart.count({ where: { inbox: { eventId: mention.id } } })).toBe(count)
  const is = {}

  const intake = await old.start(['intake'])
  let runner = await old.start(['runner'])
  let publisher = await old.start(['publisher'])
  is.answeredBefore = echo('before')
  await old.replyTo(is.answeredBefore)
  const [approved, denied, undecided] = await Promise.all(['A-1', 'A-2', 'A-3'].map(old.askForRefund))
  Object.assign(is, { approved: approved.mention, denied: denied.mention, undecided: undecided.mention })
  await publisher.stop()
  Object.assign(is, { unsent: echo('unsent'), halfSent: long('half') })
  await Promise.all([untilParts(is.unsent, 1), untilParts(is.halfSent, 2)])
  await runner.stop()
  is.queued = echo('queued')
  await old.inboxRow(is.queued)

  await backUpNow(old.settings)

  runner = await old.start(['runner'])
  is.halfLost = long('lost')
  await untilParts(is.halfLost, 2)
  await prisma.outboxPart.updateMany({ where: { part: 2 }, data: { availableAt: new Date('2999-01-01') } })
  publisher = await old.start(['publisher'])
  old.decide(approved.request)
  old.react(denied.request, '👎')
  is.later = echo('later')
  is.followUp = echo('a follow-up', { mentions: [], replyTo: await old.replyTo(is.later) })
  const lastReply = await old.replyTo(is.followUp)
  is.stranger = echo('let me in', { from: old.join() })
  is.handedOff = old.mention({ mentions: [keys.boss] })
  const unreported = await old.askForRefund('A-4')
  is.unreported = unreported.mention
  await old.requestFor(is.handedOff)
  await Promise.all([is.unsent, is.halfSent, is.queued, is.halfLost, is.stranger].map(old.replyTo))
  await Promise.all([is.approved, is.denied].map((mention) => old.finalReply(mention)))
  await publisher.stop()
  is.decision = old.decide(unreported.request)
  is.unpublished = echo('never published')
  await expect.poll(() => old.shop.writes.length).toBe(2)
  await runner.stop()

  await intake.stop()
  is.missedFollowUp = echo('still there?', { mentions: [], replyTo: lastReply })
  is.missedRefund = old.mention({ text: 'A-5' })
  // Anyone can write our tag, and it must not make a mention look answered.
  const tag = ['waggle', is.missedFollowUp.id, '0', 'reply', '1/1', crypto.randomUUID()]
  const forged = old.mention({ mentions: [], tags: [tag] })
  return { old, is, forged }
}

test('a restore starts paused, answers only what was not answered, and repeats no action', async () => {
  const file = join(scratchFolder(), 'backup.age')
  const { identity, recipient } = await generateBackupKey()
  const { old, is, forged } = await liveAndDie((settings) => backUp(settings, file, { recipient }))
  const before = new Set(old.relay.events({ kinds: [9] }).map(({ id }) => id))
  const saidSince = (mention) =>
    old.replies(mention).flatMap(({ id, tags }) => {
      const [, , retry, purpose, part] = tags.find(([name]) => name === 'waggle')
      return before.has(id) || id === forged.id
        ? []
        : [`${purpose} ${part}${retry === '0' ? '' : ' retried'}`]
    })

  const { settings, env, db, prisma } = await createTarget(old.env)
  await restoreBackup(settings, file, { identity })
  const worker = await startWorker(settings, env.DATABASE_URL, ALL_ROLES)
  onTestFinished(() => worker.stop())
  const host = await hostCaller(db, settings)

  expect((await getOverview(host)).attention[0]).toMatchObject({ cause: { code: 'restore_paused' } })
  expect(await runDoctor(host, [])).toMatchObject({ isHealthy: false })
  expect((await explainEvent(host, { event: is.later.id })).stoppedBy.cause.code).toBe('restore_paused')
  await expect(setChannelPaused(host, { channel: old.channelId, reason }, false)).rejects.toThrow(
    'waggle resume',
  )
  await expect(resumeAfterRestore(asPerson(host, 'operator'), { reason })).rejects.toThrow('permission')

  // A channel that cannot be read looks empty, which must not be taken to mean that nothing was answered.
  for (const pubkey of Object.values(old.keys)) old.relay.removeMember(old.channelId, pubkey)
  await resumeAfterRestore(host, { reason })
  await expect
    .poll(() => getRestore(host))
    .toMatchObject({ state: 'paused', fault: { channel: '#support', cause: { code: 'not_channel_member' } } })
  expect(Object.values(is).flatMap(saidSince)).toEqual([])
  for (const pubkey of Object.values(old.keys)) old.relay.addMember(old.channelId, pubkey, 'bot')

  await resumeAfterRestore(host, { reason })
  await expect.poll(() => getRestore(host)).toMatchObject({ state: 'resumed', fault: null })
  const settled = async () => {
    const since = new Date()
    await expect.poll(() => prisma.channel.count({ where: { lastPassAt: { gt: since } } })).toBe(1)
    await expect.poll(() => prisma.run.count({ where: { finishedAt: null } })).toBe(0)
    await expect.poll(() => prisma.outboxPart.count({ where: { state: 'pending' } })).toBe(0)
  }
  await settled()

  const said = Object.entries(is).map(([name, mention]) => [name, saidSince(mention)])
  expect(Object.fromEntries(said.filter(([, messages]) => messages.length > 0))).toEqual({
    halfSent: ['reply 2/2'],
    undecided: ['reply 1/1'],
    unreported: ['reply 1/1'],
    handedOff: ['reply 1/1'],
    unpublished: ['reply 1/1'],
    missedFollowUp: ['reply 1/1'],
    missedRefund: ['reply 1/1'],
  })
  expect(old.shop.writes.map(({ url }) => url)).toEqual(['/orders/A-1/refunds', '/orders/A-4/refunds'])
  const nameOf = async ({ inboxId }) => {
    const { eventId } = await prisma.inboxEvent.findUnique({ where: { id: inboxId } })
    return Object.keys(is).find((name) => is[name].id === eventId)
  }
  const byName = async (rows, describe) =>
    Object.fromEntries(await Promise.all(rows.map(async (row) => [await nameOf(row), describe(row)])))
  expect(await byName(await prisma.action.findMany(), (row) => `${row.reason} ${row.decidedBy}`)).toEqual({
    approved: 'maybe_sent approver',
    denied: 'approval_denied approver',
    undecided: 'maybe_sent null',
    unreported: 'maybe_sent null',
    missedRefund: 'maybe_sent null',
  })
  const letters = await prisma.deadLetter.findMany()
  expect(await byName(letters, ({ errorClass }) => errorClass)).toEqual({
    halfLost: 'cut_by_restore',
    handedOff: 'cut_by_restore',
  })
  expect((await getOverview(host)).attention.map(({ title }) => title)).toEqual([
    '2 open dead letters',
    '4 actions need reconciling',
  ])
  expect(await explainEvent(host, { event: is.followUp.id })).toMatchObject({ outcome: 'answered' })
  expect(await verifyAudit(host, {})).toMatchObject({ isIntact: true })

  await retryDeadLetters(host, { ids: letters.map(({ id }) => id), reason })
  await settled()
  expect(saidSince(is.halfLost)).toEqual(['reply 1/2 retried', 'reply 2/2 retried'])
  expect(old.shop.writes).toHaveLength(2)

  const fresh = old.mention({ text: 'A-6' })
  old.decide(await old.requestFor(fresh))
  expect((await old.finalReply(fresh)).content).toContain('was carried out')
  expect(old.shop.writes).toHaveLength(3)
})
