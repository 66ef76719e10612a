import { Queue } from '@waggle/bridge'
import { createPool } from '@waggle/db'
import { notify } from '@waggle/db/notify'
import { expect, inject, onTestFinished, test, vi } from 'vitest'
import { Wakes } from '../../apps/worker/src/wakes/wakes.ts'
import { createBridge } from '../support/bridge.ts'
import { createStore } from '../support/store.ts'

const { redisUrl } = inject('servers')
const BURST = 1000

test('a burst reads a bounded number of rows for each reply, though statistics say that the queues are empty', async () => {
  const bridge = await createBridge({
    env: { WAGGLE_RECONCILE_SECONDS: '30' },
    relay: { checksSignatures: false },
  })
  const { pool } = bridge.db
  const answerAll = async (count) => {
    const worker = await bridge.start()
    const total = (await bridge.prisma.run.count()) + count
    for (let index = 0; index < count; index++) bridge.mention()
    await expect
      .poll(() => bridge.relay.events({ kinds: [9], authors: [bridge.agentKey] }).length, { interval: 200 })
      .toBe(total)
    await worker.stop()
  }
  await answerAll(100)
  await pool.query('VACUUM ANALYZE')
  await answerAll(BURST)

  // A connection's counts appear a moment after it closes.
  const counts = async () =>
    (
      await pool.query(`SELECT sum(n_tup_upd)::int AS updated, sum(seq_tup_read + idx_tup_fetch)::int AS read
        FROM pg_stat_user_tables WHERE relname IN ('Run', 'OutboxPart')`)
    ).rows[0]
  await expect.poll(async () => (await counts()).updated).toBeGreaterThanOrEqual(4 * BURST)
  expect((await counts()).read / BURST).toBeLessThan(60)
})

test.skipIf(!redisUrl)(
  'a worker on Redis is also woken through the database, as the web process does it',
  async () => {
    const { env, db } = await createStore()
    const wakes = await Wakes.open(env.DATABASE_URL, redisUrl, { warn() {} })
    onTestFinished(() => wakes.close())
    const woken = vi.fn()
    wakes.listen(Queue.relayRequests, woken)
    await expect
      .poll(() => notify(db, Queue.relayRequests).then(() => woken.mock.calls.length))
      .toBeGreaterThan(0)
  },
)

test('wakes through PostgreSQL arrive, and arrive again after the connection is lost', async () => {
  const { env } = await createStore()
  const log = { warn() {} }
  const [listener, sender] = await Promise.all([1, 2].map(() => Wakes.open(env.DATABASE_URL, undefined, log)))
  const admin = createPool(env.DATABASE_URL, 1, '')
  onTestFinished(() => Promise.all([listener.close(), sender.close(), admin.end()]))
  const woken = vi.fn()
  listener.listen('runner', woken)
  const wakeOnce = () => {
    sender.send('runner')
    return woken.mock.calls.length
  }
  await expect.poll(wakeOnce).toBeGreaterThan(0)

  await admin.query(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()`)
  const before = woken.mock.calls.length
  await expect.poll(wakeOnce).toBeGreaterThan(before + 1)
})
