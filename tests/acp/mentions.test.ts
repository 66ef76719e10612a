import { existsSync } from 'node:fs'
import { findRestrictedEntry } from '@waggle/core/log'
import { afterEach, expect, test, vi } from 'vitest'
import { createGoverned } from '../support/governed.ts'
import { spawnWorker } from '../support/processes.ts'
import { createStub, isRunning } from './deployment.ts'

const LOGIN = 'a-dummy-with-no-known-shape'
const workflows = {
  assistant: [
    { id: 'work', type: 'agent', acp: 'stub' },
    { id: 'reply', type: 'reply', text: '{{ steps.work.text }}' },
  ],
}

afterEach(() => vi.unstubAllEnvs())

async function mentionStub(steps, start = (bridge) => bridge.start()) {
  vi.stubEnv('MODEL_LOGIN', LOGIN)
  const stub = createStub(steps, { passEnv: ['MODEL_LOGIN'] })
  const bridge = await createGoverned({ workflows, env: { WAGGLE_CONFIG: stub.file } })
  const worker = await start(bridge)
  await bridge.untilReader('live')
  return { stub, bridge, worker, mention: bridge.mention({ text: 'Who are you?' }) }
}

/** The worker's own environment then holds the database's URL. */
const asProcess = (bridge) => spawnWorker({ ...bridge.env, MODEL_LOGIN: LOGIN })

test('an agent that only writes text gets one threaded reply, has no secret to put in it, and stays until the runner goes', async () => {
  const { bridge, worker, mention } = await mentionStub([['describeSelf']], asProcess)
  const { content, tags } = await bridge.finalReply(mention)
  await bridge.settled()
  const { env, received, pid, cwd } = JSON.parse(content)
  expect(bridge.replies(mention)).toHaveLength(1)
  expect(tags).toContainEqual(expect.arrayContaining(['e', mention.id]))
  expect(received['session/prompt'].prompt[0].text).toContain('Who are you?')
  expect(env.MODEL_LOGIN).toBe('[redacted]')
  expect(content).not.toMatch(/postgres|nsec1|WAGGLE_/)
  expect(content).not.toContain(bridge.env.WAGGLE_DATA)

  expect(isRunning(pid)).toBe(true)
  await worker.kill('SIGTERM')
  await expect.poll(() => isRunning(pid) || existsSync(cwd)).toBe(false)
})

test('a lone newline fails the run with a notice', async () => {
  const { bridge, mention } = await mentionStub([['say', '\n']])
  expect((await bridge.finalReply(mention)).content.trim()).not.toBe('')
  expect((await bridge.inboxRow(mention)).runs).toMatchObject([{ state: 'failed', reason: 'empty_answer' }])
})

test("a token in the agent's error reaches neither the channel nor the log", async () => {
  const { bridge, mention } = await mentionStub([['failWith', 'MODEL_LOGIN']])
  const { content } = await bridge.finalReply(mention)
  const [run] = (await bridge.inboxRow(mention)).runs
  const { error } = await findRestrictedEntry(bridge.settings, run.logRef)
  expect(run.reason).toBe('agent_refused')
  expect(error).toContain('The provider refused [redacted]')
  expect(content + error).not.toContain(LOGIN)
})

test('neither the agent nor its folder outlives a killed runner', async () => {
  const { stub, worker } = await mentionStub(
    [['ignoreSigterm'], ['noteSelf'], ['leaveGrandchild'], ['hang']],
    asProcess,
  )
  await expect.poll(stub.notes).toHaveLength(2)
  const stillRunning = () => stub.notes().filter(({ pid }) => isRunning(pid))
  expect(stillRunning()).toHaveLength(2)
  await worker.kill()
  await expect.poll(stillRunning).toEqual([])
  await expect.poll(() => existsSync(stub.notes()[0].cwd)).toBe(false)
})
