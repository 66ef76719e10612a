import { statSync } from 'node:fs'
import { join } from 'node:path'
import { createApiKey, createTenant } from '@waggle/access'
import { expect, test } from 'vitest'
import { newProject } from '../design/support.ts'
import { scratchFolder } from '../support/folders.ts'
import { spawnWeb, waggle } from '../support/processes.ts'
import { createStore } from '../support/store.ts'

// Prisma needs WebAssembly, so a command without it can do no work of its own.
const HELPLESS = { NODE_OPTIONS: '--import=data:text/javascript,globalThis.WebAssembly=undefined' }

test("a running dashboard answers the data folder's commands, with the rights that they would have had", async () => {
  // A socket's path must be short.
  const { env, host } = await createStore({ WAGGLE_DATA: scratchFolder() })
  const elsewhere = await createStore()
  const [own, other] = [await newProject(host), await newProject(host)]
  const { token } = await createApiKey(host, { name: 'scoped', agent: 'critic', projectId: own.projectId })
  await createTenant(host.db, 'second')
  await spawnWeb(env)
  expect(statSync(join(env.WAGGLE_DATA, 'run')).mode & 0o777).toBe(0o700)

  const run = async (settings, ...args) =>
    (await waggle({ ...env, ...HELPLESS, ...settings }, [...args, '--json'])).json()
  const ids = (projects) => projects.map(({ id }) => id).sort()
  expect(ids(await run({}, 'project-list'))).toEqual([own.projectId, other.projectId].sort())
  expect(ids(await run({ WAGGLE_API_KEY: token }, 'project-list'))).toEqual([own.projectId])
  expect(await run({}, 'project-list', '--tenant', 'second')).toEqual([])
  expect((await run({ WAGGLE_API_KEY: 'wrong' }, 'project-list')).error).toContain(
    "not one of this data folder's keys",
  )
  expect((await run({}, 'member-list', '--projectId', own.projectId, '--agent', '')).error).toContain(
    'The agent is not valid',
  )

  // A command that names another database is not answered from this one.
  expect(await run({ NODE_OPTIONS: '', DATABASE_URL: elsewhere.env.DATABASE_URL }, 'project-list')).toEqual(
    [],
  )
})
