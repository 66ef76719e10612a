import { once } from 'node:events'
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createConnection, createServer } from 'node:net'
import { join } from 'node:path'
import { getOverview } from '@waggle/bridge'
import { renderMetrics } from '@waggle/bridge/metrics'
import { createLog } from '@waggle/core/log'
import { outageOf } from '@waggle/core/outage'
import { readSettings } from '@waggle/core/settings'
import { connect, statement } from '@waggle/db'
import { openPostgres } from '@waggle/db/local'
import { migrate } from '@waggle/db/migrate'
import { handleApiRequest } from '@waggle/web/api'
import { expect, onTestFinished, test } from 'vitest'
import { findBinaries } from '../../packages/db/src/local/binaries.ts'
import { createTarget } from '../restore/support.ts'
import { createBridge } from '../support/bridge.ts'
import { scratchFolder } from '../support/folders.ts'
import { runSql } from '../support/sql.ts'
import { createStore } from '../support/store.ts'

/** A way to the database that can be cut, or can swallow everything and close nothing. */
async function startLink(databaseUrl) {
  const url = new URL(databaseUrl)
  const [sockets, target] = [new Set(), Number(url.port)]
  const server = createServer((client) => {
    const upstream = createConnection(target, '127.0.0.1')
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => {}))
    client.pipe(upstream).pipe(client)
  })
  const open = () => once(server.listen(Number(url.port), '127.0.0.1'), 'listening')
  url.port = '0'
  await open()
  url.port = String(server.address().port)
  function cut() {
    server.close()
    for (const socket of sockets) socket.destroy()
  }
  onTestFinished(cut)
  return { url: url.href, open, cut, swallow: () => sockets.forEach((socket) => void socket.unpipe()) }
}

async function callApi(caller, path, json) {
  const init = json && {
    method: 'POST',
    body: JSON.stringify(json),
    headers: { 'content-type': 'application/json' },
  }
  const context = { ...caller, caller, log: createLog(caller.settings, 'test') }
  const response = await handleApiRequest(new Request(`http://local/api/trpc/${path}`, init), context)
  return [response.status, (await response.json()).error?.message]
}

test('processes that start at once migrate once, whatever the isolation that the server defaults to', async () => {
  const { env, prisma } = await createTarget()
  await runSql(env.DATABASE_URL, `ALTER ROLE CURRENT_USER SET default_transaction_isolation = 'serializable'`)
  await Promise.all(Array.from({ length: 6 }, () => migrate(env.DATABASE_URL)))
  expect(await prisma.activityMark.count()).toBe(1)
})

test("a URL's own options add to Waggle's", async () => {
  const { env } = await createStore()
  const db = connect(
    `${env.DATABASE_URL}?options=${encodeURIComponent('-c work_mem=5MB -c timezone=Asia/Tokyo')}`,
  )
  onTestFinished(db.close)
  const read = statement(`SELECT current_setting('work_mem') AS memory, current_setting('timezone') AS zone`)
  expect(await read(db)).toEqual([{ memory: '5MB', zone: 'UTC' }])
})

test('a database that is away or half open is named as such, and is used again once it is back', async () => {
  const { env, host } = await createStore()
  const link = await startLink(env.DATABASE_URL)
  const db = connect(link.url, 2, 2000)
  onTestFinished(db.close)
  const caller = { ...host, db }
  const ping = statement('SELECT 1')
  const unreachable = expect.stringContaining('The database cannot be reached')

  await ping(db)
  link.swallow()
  expect(await ping(db).catch(outageOf)).toMatchObject({ message: unreachable })
  await expect.poll(() => getOverview(caller)).toBeTruthy()

  link.cut()
  await expect.poll(() => db.pool.totalCount).toBe(0)
  expect(await ping(db).catch(outageOf)).toMatchObject({ message: unreachable })
  expect(await callApi(caller, 'apps.list')).toEqual([503, unreachable])
  expect(await callApi(caller, 'apps.create', { name: 'new' })).toEqual([503, unreachable])
  expect((await renderMetrics(db, () => {})).text.match(/^waggle.*/gm)).toEqual(['waggle_database_up 0'])
  await link.open()
  await expect.poll(() => callApi(caller, 'apps.create', { name: 'new' })).toEqual([200, undefined])
  expect(outageOf(await statement('SELECT nonsense')(db).catch((error) => error))).toBeNull()
})

test('a full disk is named as such, and each mention is answered once when there is room again', async () => {
  const bridge = await createBridge()
  const { env, host, prisma } = bridge
  // PostgreSQL's own error for a table that cannot grow. A sequence counts the refusals, since it is not rolled back.
  const fill = (table) =>
    runSql(
      env.DATABASE_URL,
      `CREATE TRIGGER no_room BEFORE INSERT ON "${table}" FOR EACH ROW EXECUTE FUNCTION no_room()`,
    )
  const free = (table) =>
    runSql(env.DATABASE_URL, `DROP TRIGGER no_room ON "${table}"; ALTER SEQUENCE refusals RESTART`)
  const isRefusing = async () =>
    (await runSql(env.DATABASE_URL, 'SELECT is_called FROM refusals')).rows[0].is_called
  await runSql(
    env.DATABASE_URL,
    `CREATE SEQUENCE refusals; CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$
     BEGIN PERFORM nextval('refusals'); RAISE disk_full; END $$`,
  )
  await Promise.all(['AuditEntry', 'InboxEvent', 'OutboxPart'].map(fill))
  expect(await callApi(host, 'apps.create', { name: 'new' })).toEqual([
    503,
    expect.stringContaining('disk is full'),
  ])
  expect(await prisma.app.count()).toBe(1)
  await free('AuditEntry')

  await bridge.start()
  const mention = bridge.mention()
  for (const table of ['InboxEvent', 'OutboxPart']) {
    await expect.poll(isRefusing).toBe(true)
    expect(bridge.replies(mention)).toEqual([])
    await free(table)
  }
  await bridge.replyTo(mention)
  await bridge.settled()
  expect(bridge.replies(mention)).toHaveLength(1)
  expect(await prisma.deadLetter.count()).toBe(0)
})

test('the local database keeps its port when it takes several tries to start', async () => {
  const [real, wrapper] = [findBinaries(process.env.WAGGLE_POSTGRES_BIN, null), scratchFolder()]
  chmodSync(wrapper, 0o777)
  symlinkSync(join(real, 'initdb'), join(wrapper, 'initdb'))
  const failOnce = `if [ "$1" = -D ] && [ ! -e ${wrapper}/args ]; then echo "$@" >${wrapper}/args; echo 'lock file "x" already exists'; exit 1; fi`
  writeFileSync(join(wrapper, 'postgres'), `#!/bin/sh\n${failOnce}\nexec ${real}/postgres "$@"`, {
    mode: 0o755,
  })
  const { url, close } = await openPostgres(
    readSettings({ WAGGLE_DATA: scratchFolder(), WAGGLE_POSTGRES_BIN: wrapper }),
  )
  await close()
  expect(readFileSync(join(wrapper, 'args'), 'utf8')).toContain(`--port=${new URL(url).port}`)
})
