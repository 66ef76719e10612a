import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { createSigner, RelaySession } from '@waggle/buzz'
import { guardedNetwork } from '@waggle/core/network'
import getPort from 'get-port'
import { beforeAll, expect, inject, onTestFinished, test } from 'vitest'
import { connectTo } from '../../apps/cli/src/client/remote.ts'
import { Member } from '../../apps/cli/src/demo/engagement/member.ts'
import { WAITING_BOOKING } from '../../apps/cli/src/demo/front-desk.ts'
import { waggle } from '../support/processes.ts'

const SLOW = { timeout: 180_000 }
const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url))
const PROJECT = join(inject('servers').folder, 'a project')
const INSTALLED = join(PROJECT, 'node_modules/waggle')
const EXAMPLE = 'retry-dead-letters.mjs'

const run = (program, args, options) => promisify(execFile)(program, args, { cwd: PROJECT, ...options })

beforeAll(async () => {
  mkdirSync(PROJECT)
  writeFileSync(join(PROJECT, 'package.json'), '{ "type": "module" }')
  // The build is done, and other tests are running from it.
  const pack = ['pack', '--ignore-scripts', '--silent', '--pack-destination', PROJECT]
  const tarball = (await run('npm', pack, { cwd: CHECKOUT })).stdout.trim()
  await run('npm', [
    'install',
    '--offline',
    '--no-audit',
    '--prefix',
    PROJECT,
    '--cache',
    'cache',
    `./${tarball}`,
  ])
  cpSync(join(INSTALLED, 'examples/api', EXAMPLE), join(PROJECT, EXAMPLE))
}, SLOW.timeout)

function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z')
  } catch {
    return false
  }
}

async function startDemo(env) {
  const args = ['demo', '--json', '--port', String(await getPort())]
  const child = spawn(join(PROJECT, 'node_modules/.bin/waggle'), args, {
    cwd: PROJECT,
    env: { PATH: process.env.PATH, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const exited = once(child, 'exit')
  onTestFinished(() => child.kill() && exited)
  const [line] = await once(createInterface(child.stdout), 'line')
  const addresses = JSON.parse(line)
  const read = (name) => readFileSync(join(addresses.data, name), 'utf8')
  const cast = () => JSON.parse(read('demo.json'))
  return {
    ...addresses,
    exited,
    cast,
    postgresPid: () => Number.parseInt(read('postgres/data/postmaster.pid'), 10),
    childPids: () =>
      execFileSync('pgrep', ['-P', String(child.pid)], { encoding: 'utf8' })
        .trim()
        .split('\n'),
    // As a terminal does: to the whole process group.
    pressCtrlC: () => process.kill(-child.pid, 'SIGINT'),
    as(name) {
      const session = new RelaySession({
        url: addresses.chat.replace('http', 'ws'),
        signer: createSigner(cast().secretKeys[name]),
        network: guardedNetwork(['127.0.0.1']),
      })
      onTestFinished(() => session.close())
      return new Member(session, cast().channelId, AbortSignal.timeout(SLOW.timeout))
    },
  }
}

test('the package stands alone: no dependency, native code or path of this machine', () => {
  expect(readdirSync(join(PROJECT, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
    'waggle',
  ])
  const files = readdirSync(INSTALLED, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
  expect(files.filter((file) => /\.(node|so|dylib)\b/.test(file) && !/\.[cm]?js$/.test(file))).toEqual([])
  const traces = [`"${CHECKOUT.slice(0, -1)}"`, `${CHECKOUT}apps/`, `${CHECKOUT}node_modules/`]
  const isTraceable = (bytes) => traces.some((trace) => bytes.includes(trace))
  expect(files.filter((file) => isTraceable(readFileSync(file)))).toEqual([])
})

test("the client's declarations pass the example, and catch mistakes", async () => {
  writeFileSync(
    join(PROJECT, 'mistakes.ts'),
    `import { createClient } from 'waggle/client'
    const { deadLetters } = createClient({ url: '', apiKey: '' })
    // @ts-expect-error: no such state
    deadLetters.list.query({ state: 'lost' })
    // @ts-expect-error: not a query
    deadLetters.retry.query
    // @ts-expect-error: a time arrives as text
    ;(await deadLetters.list.query()).rows[0].createdAt.getTime()`,
  )
  const options = '--noEmit --strict --allowJs --checkJs --module nodenext --types node --typeRoots'.split(
    ' ',
  )
  const args = [...options, join(CHECKOUT, 'node_modules/@types'), EXAMPLE, 'mistakes.ts']
  const { stdout } = await run(join(CHECKOUT, 'node_modules/.bin/tsc'), args).catch((failure) => failure)
  expect(stdout).toBe('')
})

test('the installed demo needs no set-up or model key, survives its database dying, leaves nothing running, and finds its data again', {
  timeout: 400_000,
}, async () => {
  const env = { WAGGLE_DATA: join(inject('servers').folder, 'a closed folder') }
  mkdirSync(env.WAGGLE_DATA, { mode: 0o700 })
  const first = await startDemo(env)
  expect((await fetch(`${first.dashboard}/healthz`)).status).toBe(200)
  const page = await (await fetch(first.dashboard)).text()
  const assets = [...new Set(page.match(/\/_next\/static\/[^"\\]+/g))]
  expect(assets).toEqual(
    expect.arrayContaining([expect.stringMatching(/\.js$/), expect.stringMatching(/\.css$/)]),
  )
  for (const asset of assets) expect((await fetch(first.dashboard + asset)).status, asset).toBe(200)

  const keyArgs = ['key', 'create', 'script', '--as', first.email, '--json']
  const apiKey = (await waggle({ WAGGLE_DATA: first.data }, keyArgs, first.password)).json().token
  const api = connectTo(first.dashboard, apiKey)
  const keys = Object.fromEntries((await api.vault.list.query()).map(({ name, pubkey }) => [name, pubkey]))

  await expect.poll(() => first.cast().hasPlayed, SLOW).toBe(true)
  expect(await api.models.list.query()).toEqual([])
  expect(await (await fetch(first.chat)).text()).toMatch(/Pong.*Approved by.*kiln/s)
  const [priya, jonas, mira] = ['priya', 'jonas', 'mira'].map(first.as)
  const booking = await priya.say(WAITING_BOOKING)
  await jonas.say('approve', { replyTo: await jonas.answerTo(booking, 'approval') })
  expect((await priya.answerTo(booking, 'reply')).content).toMatch(/only recorded.*Approved by `jonas`/)

  await mira.answerTo(await mira.say('@Assistant hello', { mention: keys.assistant }), 'reply')
  const [{ id }] = (await api.deadLetters.list.query()).rows
  const script = (WAGGLE_API_KEY) =>
    run(process.execPath, [EXAMPLE, 'model_missing'], {
      env: { WAGGLE_URL: first.dashboard, WAGGLE_API_KEY },
    })
  expect((await script(apiKey)).stdout).toBe(`Retried ${id}\n`)
  await expect(script('wrong')).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^UNAUTHORIZED/),
  })

  process.kill(first.postgresPid(), 'SIGKILL')
  const ping = await mira.say('@Ping still there?', { mention: keys.ping })
  expect((await mira.answerTo(ping, 'reply')).content).toContain('Pong')

  const pids = [...first.childPids(), first.postgresPid()]
  first.pressCtrlC()
  expect(await first.exited).toEqual([0, null])
  expect(pids.filter(isRunning)).toEqual([])

  const second = await startDemo(env)
  expect(second.password).toBe(first.password)
  expect(await connectTo(second.dashboard, apiKey).sd.project_list.query({})).toMatchObject([
    { fictional: true, phase: 'define' },
  ])
  const again = second.as('mira')
  expect(
    (await again.answerTo(await again.say('@Ping and now?', { mention: keys.ping }), 'reply')).content,
  ).toContain('Pong')
})
