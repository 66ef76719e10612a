import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { createStub, isRunning, openFolder, STUB } from './deployment.ts'

async function expectNothingLeft(stub, processCount) {
  const processes = stub.notes().filter(({ pid }) => pid)
  expect(processes).toHaveLength(processCount)
  await expect.poll(() => processes.filter(({ pid }) => isRunning(pid))).toEqual([])
  await expect.poll(() => existsSync(dirname(processes[0].cwd))).toBe(false)
}

test.each([
  ['answers', ['say', 'Done'], { kind: 'answered' }],
  ['crashes', ['exit', 1], { fault: 'agent_crashed' }],
])('a grandchild and the folders go when the agent %s', async (_, last, outcome) => {
  const stub = createStub([['noteSelf'], ['leaveGrandchild'], ['write', 'a', 'text'], last], {
    allow: ['edit'],
  })
  expect(await stub.run()).toMatchObject(outcome)
  await expectNothingLeft(stub, 2)
})

test('a stopped run cancels the agent, then kills one that pays no heed', async () => {
  const stub = createStub([['ignoreSigterm'], ['noteSelf'], ['hang']])
  const stopping = new AbortController()
  const result = stub.run({ signal: stopping.signal })
  await expect.poll(stub.notes).toHaveLength(1)
  stopping.abort()
  expect(await result).toMatchObject({ kind: 'failed', fault: 'timeout' })
  await expectNothingLeft(stub, 1)
  expect(stub.notes()).toContainEqual({ cancelled: true })
})

test.each([
  ['hangs', 'hang', { idleSeconds: 0.5 }, {}, 'was silent for 0.5 s'],
  ['never stops talking', 'chatter', {}, { timeoutSeconds: 0.5 }, 'did not finish in 0.5 s'],
])('an agent that %s runs out of time', async (_, step, agent, request, message) => {
  const { fault, error } = await createStub([[step]], agent).run(request)
  expect([fault, error.cause.message]).toEqual(['timeout', expect.stringContaining(message)])
})

test('runs past `maxAtOnce` wait their turn, can give up waiting, and hold up no other tenant', async () => {
  const stub = createStub([], { maxAtOnce: 1, tenants: ['default', 'other'] })
  const start = (label, tenantName = 'default') => {
    const stopping = new AbortController()
    const result = stub.run({
      prompt: JSON.stringify([['note', { label }], ['hang']]),
      tenantName,
      signal: stopping.signal,
    })
    return () => {
      stopping.abort()
      return result
    }
  }
  const started = () => stub.notes().flatMap(({ label }) => label ?? [])
  const [stopFirst, stopSecond, stopThird] = ['first', 'second', 'third'].map((label) => start(label))
  await expect.poll(started).toEqual(['first'])
  const stopOther = start('other', 'other')
  await expect.poll(started).toEqual(['first', 'other'])
  expect(await stopSecond()).toMatchObject({ fault: 'timeout' })
  await Promise.all([stopFirst(), stopOther()])
  await expect.poll(started).toEqual(['first', 'other', 'third'])
  await stopThird()
})

// Only root can start a process as someone else.
if (process.platform === 'linux' && process.getuid() === 0) {
  const asDaemon = (steps, agent) => {
    const program = join(openFolder(), 'stub-agent.mjs')
    copyFileSync(STUB, program)
    return createStub(steps, { program, user: 'daemon', ...agent })
  }

  test("another user has none of root's ids, and cannot read the keys", async () => {
    const keys = join(openFolder(), 'keys')
    mkdirSync(keys, { mode: 0o700 })
    writeFileSync(join(keys, 'dummy.key'), 'a dummy key')
    const { text } = await asDaemon([
      ['read', join(keys, 'dummy.key')],
      ['say', '\n'],
      ['describeSelf'],
    ]).run()
    const [reading, self] = text.split('\n')
    expect(reading).toBe('EACCES')
    expect(JSON.parse(self).uid).not.toBe(0)
    expect(JSON.parse(self).groups).not.toContain(0)
  })

  test('another user can be granted a shell, whose background jobs end with the run', async () => {
    const steps = [
      ['noteSelf'],
      ['write', 'a', 'text'],
      ['leaveGrandchild', { detached: true }],
      ['ask', { kind: 'execute' }],
    ]
    const stub = asDaemon(steps, { allow: ['shell'] })
    expect((await stub.run()).text).toBe('allow_once\n')
    await expectNothingLeft(stub, 2)
  })
}
