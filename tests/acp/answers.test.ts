import { inspect } from 'node:util'
import { redact } from '@waggle/core/secrets'
import { afterEach, expect, test, vi } from 'vitest'
import { createStub, runStub } from './deployment.ts'

afterEach(() => vi.unstubAllEnvs())

test('text from an agent that calls no tool is the answer', async () => {
  const result = { usage: { inputTokens: 2, cachedReadTokens: 5, outputTokens: 3, totalTokens: 10 } }
  expect(
    await runStub(
      [
        ['say', 'Hello, '],
        ['say', 'wörld 🐝'],
      ],
      { script: { result } },
    ),
  ).toMatchObject({
    kind: 'answered',
    text: 'Hello, wörld 🐝',
    stopReason: 'end_turn',
    usage: { inputTokens: 7, outputTokens: 3 },
    permissions: { granted: 0, denied: 0 },
  })
})

test('thoughts, and narration before the last tool call, are left out', async () => {
  const { text } = await runStub([
    ['say', 'Let me look.'],
    ['update', { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'Look' }],
    ['think', 'Hmm.'],
    ['say', 'Found '],
    ['update', { sessionUpdate: 'tool_call_update', toolCallId: 'a', status: 'completed' }],
    ['say', 'it.'],
  ])
  expect(text).toBe('Found it.')
})

test('a lone newline comes back as it is', async () => {
  expect(await runStub([['say', '\n']])).toMatchObject({ kind: 'answered', text: '\n' })
})

test("an agent's separate messages are separate paragraphs", async () => {
  const chunk = (messageId, text) => [
    'update',
    { sessionUpdate: 'agent_message_chunk', messageId, content: { type: 'text', text } },
  ]
  const { text } = await runStub([chunk('a', 'On'), chunk('a', 'e.'), chunk('b', 'Two.')])
  expect(text).toBe('One.\n\nTwo.')
})

test('each stop reason is passed on, a faulty usage is dropped, and an unknown reason is refused', async () => {
  const stub = createStub([])
  const endWith = (result) =>
    stub.run({
      prompt: JSON.stringify([
        ['say', 'So far'],
        ['endWith', result],
      ]),
    })
  const { text, usage } = await endWith({ usage: { inputTokens: 'many' } })
  expect([text, usage]).toEqual(['So far', undefined])
  for (const stopReason of ['max_tokens', 'max_turn_requests', 'refusal', 'cancelled'])
    expect(await endWith({ stopReason })).toMatchObject({ kind: 'answered', text: 'So far', stopReason })
  const { fault, error } = await endWith({ stopReason: 'tired' })
  expect([fault, error.cause.message]).toEqual(['agent_refused', expect.stringContaining('stopReason')])
})

test('one message past 32 MiB is refused', async () => {
  const { fault, error } = await runStub([['flood', 33 * 2 ** 20], ['hang']])
  expect([fault, error.cause.name]).toEqual(['agent_refused', 'MessageTooLargeError'])
})

test('no chunk of a burst is lost, whatever else the agent prints', async () => {
  const { text } = await runStub([
    ['stdout', 'Starting…\n'],
    ['stderr', 100_000, 'a noisy line\n'],
    ['repeat', 3000, '🐝'],
  ])
  expect(text).toBe('🐝'.repeat(3000))
})

test('an answer past the limit is cut, and says so', async () => {
  const { text, stopReason } = await runStub([['repeat', 300, 'a'.repeat(10_000)]])
  expect([text.length, stopReason]).toEqual([1_000_000, 'max_tokens'])
})

test('a crash is reported with the exit status and the end of stderr', async () => {
  const { fault, error } = await runStub([
    ['say', 'Half an'],
    ['stderr', 50_000, 'noise\n'],
    ['stderr', 1, 'out of memory\n'],
    ['exit', 3],
  ])
  expect(fault).toBe('agent_crashed')
  expect(error.message).toMatch(/^The agent ended with status 3\.\n.*out of memory\n$/s)
  expect(error.message.length).toBeLessThan(10_000)
})

test.each([
  ['a name that is not configured', {}, { name: 'other' }, 'No ACP agent "other"'],
  ["another tenant's agent", {}, { tenantName: 'other' }, 'No ACP agent "stub"'],
  ['a program that is not installed', { command: 'no-such-acp-agent' }, {}, 'ENOENT'],
  ['a faulty configuration', { allow: ['shell'] }, {}, 'agents.stub.allow'],
  ['an unknown user', { user: 'no-such-user' }, {}, 'does not exist'],
  ['root as the user', { user: 'root', allow: ['shell'] }, {}, 'neither root nor'],
])('%s starts nothing', async (_, agent, request, message) => {
  const { fault, error } = await runStub([['say', 'Started']], agent, request)
  expect([fault, error.message]).toEqual(['agent_missing', expect.stringContaining(message)])
})

test('an agent that speaks another version of the protocol is not prompted', async () => {
  const { fault, error } = await runStub([], { script: { initialize: { protocolVersion: 9 } } })
  expect([fault, error.cause.message]).toEqual(['agent_refused', 'The agent speaks ACP 9, not 1.'])
})

test('the agent sees nothing of the host but what it is meant to', async () => {
  for (const name of [
    'DATABASE_URL',
    'REDIS_URL',
    'WAGGLE_API_KEY',
    'BUZZ_PRIVATE_KEY',
    'AWS_SECRET_ACCESS_KEY',
  ]) {
    vi.stubEnv(name, 'withheld-dummy')
  }
  vi.stubEnv('MODEL_LOGIN', 'passed-dummy')
  const stub = createStub([['describeSelf']], { passEnv: ['MODEL_LOGIN'] })
  const { text, secrets } = await stub.run()
  const { env, cwd, received } = JSON.parse(text)
  expect(text).not.toContain('withheld-dummy')
  expect(text).not.toContain(stub.folder)
  expect(env.MODEL_LOGIN).toBe('passed-dummy')
  expect(secrets).toContain('passed-dummy')
  expect(env.HOME).toBe(cwd.replace(/work$/, 'home'))
  expect(received['session/new'].cwd).toBe(cwd)
  expect(received['session/prompt'].prompt).toEqual([{ type: 'text', text: 'A question' }])
})

test("a prompt cannot be one of the agent's own commands", async () => {
  const { text } = await runStub([['describeSelf']], {}, { prompt: '/logout' })
  expect(JSON.parse(text).received['session/prompt'].prompt[0].text).toBe('Request: /logout')
})

test("a token in the agent's error is among the secrets to redact", async () => {
  vi.stubEnv('MODEL_LOGIN', 'a-dummy-with-no-known-shape')
  const { fault, error, secrets } = await runStub([['failWith', 'MODEL_LOGIN']], { passEnv: ['MODEL_LOGIN'] })
  const logged = redact(inspect(error), secrets)
  expect(fault).toBe('agent_refused')
  expect(logged).toContain('The provider refused [redacted]')
  expect(logged).not.toContain('a-dummy-with-no-known-shape')
})
