import { join } from 'node:path'
import { expect, test } from 'vitest'
import { lookUp, openFolder, runStub } from './deployment.ts'

const at = (kind, ...paths) => ({ kind, locations: paths.map((path) => ({ path })) })
const toolCall = (fields) => [
  'update',
  { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'A call', ...fields },
]
const withTool = { tools: () => [lookUp()] }

/** Asks for each call in turn, and expects the first kind to be granted once and the second to be denied. */
async function expectDecisions(allow, { granted = [], denied = [] }, before = []) {
  const calls = [...granted, ...denied]
  const result = await runStub([...before, ...calls.map((call) => ['ask', call])], { allow }, withTool)
  const decisions = result.text.split('\n')
  expect(calls.map((call, index) => [call, decisions[index]])).toEqual([
    ...granted.map((call) => [call, 'allow_once']),
    ...denied.map((call) => [call, 'reject_once']),
  ])
  expect(result.permissions).toEqual({ granted: granted.length, denied: denied.length })
}

test('everything is denied by default', () =>
  expectDecisions(undefined, {
    denied: [
      'read',
      'search',
      'edit',
      'delete',
      'move',
      'fetch',
      'execute',
      'switch_mode',
      'other',
      undefined,
    ].map((kind) => at(kind, '$PWD/a.txt')),
  }))

test('each right covers its own kinds of call', async () => {
  await expectDecisions(['read'], {
    granted: [at('read', 'a'), at('search', '$PWD')],
    denied: [at('edit', 'a'), at('fetch')],
  })
  await expectDecisions(['edit', 'fetch'], {
    granted: [at('edit', '$PWD/new/a'), at('delete', 'a'), at('move', 'a', 'b'), at('fetch')],
    denied: [at('read', 'a'), at('execute', 'a'), at('switch_mode')],
  })
})

test('files are granted only inside the working folder', () => {
  const outside = openFolder()
  return expectDecisions(
    ['read', 'edit'],
    {
      granted: [
        at('read', 'to-inside/a'),
        at('read', '.hidden'),
        at('read', '..a'),
        { kind: 'read', rawInput: { file_path: 'a' } },
      ],
      denied: [
        at('read'),
        at('read', join(outside, 'a')),
        at('read', '$PWD-sibling/a'),
        at('read', '../home/a'),
        at('read', '~/a'),
        at('read', 'to-outside/a'),
        at('read', 'to-outside/../a'),
        at('read', 'a\0'),
        at('edit', 'dangling'),
        at('edit', '.claude/settings.json'),
        at('move', 'a', join(outside, 'a')),
        { ...at('search', '$PWD'), rawInput: { pattern: `${outside}/*` } },
        { ...at('edit', 'a'), content: [{ type: 'diff', path: join(outside, 'a'), newText: '' }] },
      ],
    },
    [
      ['link', outside, 'to-outside'],
      ['link', join(outside, 'absent'), 'dangling'],
      ['link', '.', 'to-inside'],
    ],
  )
})

test('an offered tool is granted as each agent names it, and a call that only borrows the name is not', () =>
  expectDecisions([], {
    granted: [
      { kind: 'other', name: 'mcp__waggle__look_up', title: 'waggle: look_up' },
      { kind: 'execute', rawInput: { server: 'waggle', tool: 'look_up' }, _meta: { is_mcp_tool_call: true } },
      { title: 'waggle: look up' },
      { kind: 'other', title: 'waggle_look_up' },
    ],
    denied: [
      { kind: 'execute', title: 'mcp__waggle__look_up' },
      { kind: 'execute', rawInput: { server: 'waggle', tool: 'look_up' } },
      { kind: 'other', name: 'Skill', title: 'mcp__waggle__look_up' },
      { kind: 'other', name: 'mcp__waggle__not_offered' },
      { kind: 'other', name: 'mcp__other__look_up' },
    ],
  }))

test('a request is judged with what the agent said of that call before', () =>
  expectDecisions(['read'], { granted: [{ toolCallId: 'a', locations: [], rawInput: {} }] }, [
    toolCall(at('read', 'a')),
  ]))

test('"always allow" is never chosen', async () => {
  const steps = [
    ['ask', at('fetch'), ['allow_always', 'reject_always']],
    ['ask', at('fetch'), ['allow_always']],
  ]
  expect(await runStub(steps, { allow: ['fetch'] })).toMatchObject({
    text: 'reject_always\ncancelled\n',
    permissions: { granted: 0, denied: 2 },
  })
})

test('an agent that gives up its turn at a denial is asked to answer all the same', async () => {
  const usage = { inputTokens: 2, outputTokens: 1, totalTokens: 3 }
  const next = { steps: [['say', 'Without it']], result: { usage } }
  const script = { result: { stopReason: 'cancelled', usage }, next }
  expect(await runStub([['ask', at('edit', 'a')], toolCall()], { script })).toMatchObject({
    text: 'Without it',
    stopReason: 'end_turn',
    usage: { inputTokens: 4, outputTokens: 2 },
  })
})

test('agents that would not ask find the tools turned off that they may not use', async () => {
  const textOf = async (step) => (await runStub([step], { allow: ['read'] })).text
  const { claudeCode } = JSON.parse(await textOf(['describeSelf'])).received['session/new']._meta
  expect(claudeCode.options).toMatchObject({ tools: ['Read', 'Glob', 'Grep'], verbatimPrompts: true })
  expect(await textOf(['read', '../home/.codex/config.toml'])).toContain('shell_tool = false')
  const { permission } = JSON.parse(await textOf(['read', '../home/.config/opencode/opencode.json']))
  expect(permission).toEqual({ '*': 'deny', 'waggle_*': 'allow', read: 'ask', glob: 'ask', grep: 'ask' })
})

test('Waggle reads no file and runs no command for an agent', async () => {
  const steps = [
    ['request', 'fs/read_text_file', { path: '$PWD/a' }],
    ['request', 'terminal/create', { command: 'true' }],
  ]
  expect((await runStub(steps, { allow: ['read'] })).text).toBe('-32601\n-32601\n')
})

test.each([
  ['runs a command', () => at('execute')],
  ['edits a file', () => at('edit', 'a')],
  ['reads outside its folder', () => at('read', join(openFolder(), 'a'))],
])('an agent that %s without asking is stopped, and its answer withheld', async (_, call) => {
  const result = await runStub([toolCall({ ...call(), status: 'completed' }), ['say', 'What I found']])
  expect(result).toMatchObject({ kind: 'failed', fault: 'agent_refused' })
  expect(result.error.cause.message).toContain('did not ask')
})

test('an agent that goes ahead with a denied call is stopped, and one that gives it up is not', async () => {
  const endingWith = (status) =>
    runStub([
      ['ask', { toolCallId: 'a', kind: 'execute' }],
      ['update', { sessionUpdate: 'tool_call_update', toolCallId: 'a', status }],
    ])
  expect(await endingWith('completed')).toMatchObject({ kind: 'failed', fault: 'agent_refused' })
  expect(await endingWith('failed')).toMatchObject({ kind: 'answered' })
})

test('what the policy allows, and reading its own folder, need no request', async () => {
  const calls = [at('fetch'), at('read', 'a'), at('search')].map((call) =>
    toolCall({ ...call, status: 'completed' }),
  )
  const result = await runStub([...calls, toolCall({ kind: 'execute', status: 'failed' }), ['say', 'Done']], {
    allow: ['fetch'],
  })
  expect(result.text).toBe('Done')
})

const withModes = (...ids) => ({
  session: { modes: { currentModeId: ids[0], availableModes: ids.map((id) => ({ id, name: id })) } },
})
const requestsOf = async (agent) => JSON.parse((await runStub([['describeSelf']], agent)).text).received

test('an agent is put in the mode where it asks, by either of the two ways that ACP has', async () => {
  const byMode = await requestsOf({ script: withModes('bypassPermissions', 'default') })
  expect(byMode['session/set_mode'].modeId).toBe('default')

  const options = ['auto', 'approve'].map((value) => ({ value, name: value }))
  const option = { id: 'how', name: 'Mode', category: 'mode', type: 'select', currentValue: 'auto', options }
  const byOption = await requestsOf({ script: { session: { configOptions: [option] } } })
  expect(byOption['session/set_config_option']).toMatchObject({ configId: 'how', value: 'approve' })
})

test('an agent with unfamiliar modes is not prompted until the configuration names one', async () => {
  const script = withModes('bold', 'careful')
  const { fault, error } = await runStub([], { script })
  expect([fault, error.cause.message]).toEqual([
    'agent_refused',
    expect.stringContaining('It has: bold, careful.'),
  ])
  expect((await requestsOf({ script, mode: 'careful' }))['session/set_mode'].modeId).toBe('careful')
})

test('an agent that leaves its mode is stopped', async () => {
  const leave = ['update', { sessionUpdate: 'current_mode_update', currentModeId: 'auto' }]
  const { fault, error } = await runStub([leave], { script: withModes('default', 'auto') })
  expect([fault, error.cause.message]).toEqual([
    'agent_refused',
    'The agent left the mode "default" for "auto".',
  ])
})
