import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { poolOf } from '../../packages/workflow/src/acp/pool.ts'
import { createStub, isRunning, lookUp } from './deployment.ts'

afterEach(() => vi.useRealTimers())

const closing = { agentCapabilities: { mcpCapabilities: { http: true }, sessionCapabilities: { close: {} } } }
const modes = { currentModeId: 'default', availableModes: [{ id: 'default', name: 'Asks' }] }
const withTool = { tools: () => [lookUp()] }

function warmStub(agent) {
  const stub = createStub([], agent)
  const follow = (steps, request) => stub.run({ prompt: JSON.stringify(steps), ...request })
  const self = async (steps = [], request = {}) =>
    JSON.parse((await follow([...steps, ['describeSelf']], request)).text)
  return { ...stub, follow, self }
}

const expectGone = ({ pid, cwd }) => expect.poll(() => isRunning(pid) || existsSync(cwd)).toBe(false)

test('steps share a process, each with its own session and tools, and the last one closed', async () => {
  const { self, follow } = warmStub({ script: { initialize: closing } })
  const steps = [await self(), await self([], withTool), await self()]
  const [first, second, third] = steps.map(({ received }) => received['session/new'].mcpServers)
  expect(new Set(steps.map(({ pid }) => pid)).size).toBe(1)
  expect(first).toEqual([])
  expect(third[0].headers).not.toEqual(second[0].headers)
  expect(steps[2]).toMatchObject({
    closedIds: ['session-0', 'session-1', 'session-2'],
    received: { 'session/prompt': { sessionId: 'session-3' } },
  })
  expect((await follow([['listTools']])).text).toBe('[]\n')
})

test("nothing from an earlier session reaches a later step's answer, permissions or log", async () => {
  const { follow, notes } = warmStub()
  const asking = ['noteAnswerTo', { toolCallId: 'a', title: 'waggle_look_up' }]
  await follow([['stderr', 1, 'an earlier thread\n'], asking], withTool)
  const late = [
    ['speakAs', 0],
    ['update', { sessionUpdate: 'tool_call', toolCallId: 'b', title: 'Late' }],
    ['say', 'Late'],
    asking,
  ]
  expect(await follow([['say', 'On '], ...late, ['speakAs', 1], ['say', 'time']], withTool)).toMatchObject({
    text: 'On time',
    permissions: { granted: 0, denied: 0 },
  })
  expect(notes().map(({ outcome }) => outcome.outcome)).toEqual(['selected', 'cancelled'])
  const { error } = await follow([
    ['stderr', 1, 'this thread\n'],
    ['exit', 1],
  ])
  expect(error.message).toBe('The agent ended with status 1.\nthis thread\n')
})

test.each([
  ['has a right', { allow: ['read'] }, []],
  ['has `reuse` off', { reuse: false }, []],
  ['gives every session one id', { script: { session: { sessionId: 'same' } } }, []],
  ['writes in its HOME', {}, [['write', '../home/.config/memory', 'a thread']]],
  ['cannot open another session', {}, [['breakAt', 'session/new']]],
  [
    'cannot enter its mode in a session that has waited',
    { script: { session: { modes } } },
    [['breakAt', 'session/set_mode']],
  ],
  ['cannot close its session', { script: { initialize: closing } }, [['breakAt', 'session/close']]],
])('an agent that %s serves one step only', async (_, agent, steps) => {
  const { self } = warmStub(agent)
  const first = await self(steps)
  expect((await self()).pid).not.toBe(first.pid)
  await expectGone(first)
})

test('the next session is opened before a step asks for it', async () => {
  await expectGone(await warmStub().self([['breakAt', 'session/new']]))
})

test.each([
  [true, 'before'],
  [false, 'after'],
])(
  'with rights and `reuse` %s, the new process for a step starts %s it is asked for',
  async (reuse, when) => {
    const { self } = warmStub({ allow: ['read'], reuse, maxAtOnce: 1 })
    await self()
    // This has the only place once the first process has been replaced, and gives it back at once.
    const leave = await poolOf('default', 'stub').takePlace(1, new AbortController().signal)
    const folders = readdirSync(tmpdir())
    leave()
    const { cwd, sessionIds } = await self()
    expect(folders.includes(basename(dirname(cwd))) ? 'before' : 'after').toBe(when)
    expect(sessionIds).toEqual(['session-0'])
  },
)

test('a known agent may write transcripts, and serves 50 steps', async () => {
  const { self } = warmStub({
    script: { initialize: { ...closing, agentInfo: { name: 'OpenCode', version: '1' } } },
  })
  const pids = []
  while (pids.length < 51) pids.push((await self([['write', '../home/transcript', 'a thread']])).pid)
  expect(pids.lastIndexOf(pids[0])).toBe(49)
})

test('a step that fails once prompted is not repeated, and takes its process with it', async () => {
  const { self, follow, notes } = warmStub()
  const first = await self()
  expect(await follow([['noteSelf'], ['failWith', 'HOME']])).toMatchObject({ fault: 'agent_refused' })
  expect(notes()).toMatchObject([{ pid: first.pid }])
  await expectGone(first)
})

test('a process serves one tenant and one configuration, and is cleared away if it dies waiting', async () => {
  const { self, file } = warmStub({ tenants: ['default', 'other'], env: { VERSION: 'before' } })
  const ours = await self()
  const theirs = await self([], { tenantName: 'other' })
  expect(theirs.pid).not.toBe(ours.pid)
  process.kill(theirs.pid)
  await expectGone(theirs)

  writeFileSync(file, readFileSync(file, 'utf8').replace('before', 'after'))
  expect((await self()).env.VERSION).toBe('after')
  await expectGone(ours)
})

test.each([
  ['unused for 5 minutes', ['setTimeout', 'clearTimeout'], 5, async () => {}],
  ['over 15 minutes old', ['performance'], 16, (self) => self()],
])('a process %s is ended', async (_, toFake, minutes, then) => {
  const { self } = warmStub()
  vi.useFakeTimers({ toFake })
  const first = await self()
  vi.advanceTimersByTime(minutes * 60_000)
  await then(self)
  vi.useRealTimers()
  await expectGone(first)
})
