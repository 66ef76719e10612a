import { expect, test } from 'vitest'
import { filesIn } from '../support/folders.ts'
import { createGoverned } from '../support/governed.ts'
import { gate } from '../support/model-server.ts'

test('a delegate that reports just as its deadline passes does not deadlock with its delegator', async () => {
  const report = gate()
  const reply = { id: 'reply', type: 'reply', text: 'Finished.' }
  const bridge = await createGoverned({
    workflows: {
      a: [{ id: 'ask', type: 'handoff', to: 'b', task: 'think' }, reply],
      b: [{ id: 'think', type: 'agent' }, reply],
    },
    answer: () => report.promise,
  })
  const { prisma, db } = bridge
  await bridge.start()
  const mention = bridge.mention()
  await expect.poll(() => bridge.model.requests.length).toBe(1)
  await expect.poll(() => prisma.run.count({ where: { state: 'waiting' } })).toBe(1)
  const blocked = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'`
  const untilBlocked = (count) =>
    expect.poll(async () => (await db.pool.query(blocked)).rowCount).toBeGreaterThanOrEqual(count)

  await prisma.ask.updateMany({ data: { expiresAt: new Date(0) } })
  await prisma.$transaction(async (tx) => {
    // Stops the delegator midway, holding its own row.
    await tx.$executeRaw`SELECT FROM "Ask" FOR UPDATE`
    await prisma.run.updateMany({ where: { state: 'waiting' }, data: { availableAt: new Date() } })
    await untilBlocked(1)
    report.open('Done.')
    await untilBlocked(2)
  })

  expect((await bridge.finalReply(mention)).content).toContain('did not report back')
  await bridge.settled()
  expect(bridge.withPurpose(mention, 'report')).toHaveLength(1)
  expect(Object.values(filesIn(bridge.env.WAGGLE_DATA)).join().includes('deadlock')).toBe(false)
})
