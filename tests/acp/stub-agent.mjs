// An ACP agent that writes the protocol by hand. Its one argument is a script, as JSON:
// { initialize, session, steps, result, next }, where `next` holds the steps and result for a second prompt.
// Each step is [name, ...arguments] of one of the `STEPS`. A prompt that is a JSON list of steps replaces the script's.
import { spawn } from 'node:child_process'
import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const script = JSON.parse(process.argv[2].replaceAll('$PWD', process.cwd()))
const sessionIds = []
const closedIds = []
const received = {}
let promptCount = 0
let speakingAs
const waiting = new Map()
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const update = (fields) =>
  send({ method: 'session/update', params: { sessionId: speakingAs, update: fields } })
const chunk = (sessionUpdate, text) => update({ sessionUpdate, content: { type: 'text', text } })
const say = (text) => chunk('agent_message_chunk', text)
const request = (method, params) =>
  new Promise((resolve) => {
    waiting.set(waiting.size, resolve)
    send({ id: waiting.size - 1, method, params: { sessionId: speakingAs, ...params } })
  })
const note = (fields) => appendFileSync(process.env.NOTES, `${JSON.stringify(fields)}\n`)
const forever = () => new Promise(() => setInterval(() => {}, 1000))

async function connectToTools() {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client')
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio')
  const [server] = received['session/new'].mcpServers
  const pairs = (list) => Object.fromEntries(list.map(({ name, value }) => [name, value]))
  const client = new Client({ name: 'stub', version: '1' })
  await client.connect(
    server.type === 'http'
      ? new StreamableHTTPClientTransport(new URL(server.url), {
          requestInit: { headers: pairs(server.headers) },
        })
      : new StdioClientTransport({ command: server.command, args: server.args, env: pairs(server.env) }),
  )
  return client
}

const STEPS = {
  say,
  note,
  update,
  think: (text) => chunk('agent_thought_chunk', text),
  repeat: (times, text) => Array.from({ length: times }, () => say(text)),
  stderr: (times, text) => new Promise((resolve) => process.stderr.write(text.repeat(times), resolve)),
  stdout: (text) => process.stdout.write(text),
  flood: (bytes) => process.stdout.write('a'.repeat(bytes)),
  endWith(result) {
    script.result = result
  },
  exit: (status) => process.exit(status),
  hang: forever,
  speakAs(index) {
    speakingAs = sessionIds.at(index)
  },
  breakAt(method) {
    HANDLERS[method] = () => Promise.reject(new Error('Broken'))
  },
  ignoreSigterm: () => process.on('SIGTERM', () => {}),
  async chatter() {
    for (; ; await sleep(20)) chunk('agent_thought_chunk', 'still thinking')
  },
  failWith(variable) {
    process.stderr.write(`signing in with ${process.env[variable]}\n`)
    throw new Error(`The provider refused ${process.env[variable]}`)
  },
  describeSelf: () =>
    say(
      JSON.stringify({
        env: process.env,
        argv: process.argv,
        cwd: process.cwd(),
        uid: process.getuid(),
        groups: process.getgroups(),
        received,
        pid: process.pid,
        sessionIds,
        closedIds,
      }),
    ),
  noteSelf: () =>
    note({ pid: process.pid, cwd: process.cwd(), server: received['session/new'].mcpServers[0] }),
  leaveGrandchild: (options) => note({ pid: spawn('sleep', ['600'], { stdio: 'inherit', ...options }).pid }),
  link: (target, path) => symlinkSync(target, path),
  write: (path, text) => writeFileSync(path, text),
  read(path) {
    try {
      say(readFileSync(path, 'utf8'))
    } catch (error) {
      say(error.code)
    }
  },
  async noteAnswerTo(toolCall) {
    const options = [{ kind: 'allow_once', name: 'Allow', optionId: 'allow_once' }]
    note((await request('session/request_permission', { toolCall, options })).result)
  },
  async ask(toolCall, kinds = ['allow_always', 'allow_once', 'reject_once']) {
    const options = kinds.map((kind) => ({ kind, name: kind, optionId: kind }))
    const { result } = await request('session/request_permission', {
      toolCall: { toolCallId: `call-${waiting.size}`, ...toolCall },
      options,
    })
    say(`${result.outcome.optionId ?? result.outcome.outcome}\n`)
  },
  request: async (method, params) => say(`${(await request(method, params)).error?.code}\n`),
  listTools: async () => say(`${JSON.stringify((await (await connectToTools()).listTools()).tools)}\n`),
  async callTool(name, input) {
    const { content, isError } = await (await connectToTools()).callTool({ name, arguments: input })
    say(`${isError ? 'error: ' : ''}${content[0].text}\n`)
  },
}

const HANDLERS = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { mcpCapabilities: { http: true } },
    ...script.initialize,
  }),
  'session/new'() {
    promptCount = 0
    speakingAs = script.session?.sessionId ?? `session-${sessionIds.length}`
    sessionIds.push(speakingAs)
    return { sessionId: speakingAs, ...script.session }
  },
  'session/close'({ sessionId }) {
    closedIds.push(sessionId)
    return {}
  },
  'session/set_mode': () => ({}),
  'session/set_config_option': () => ({ configOptions: [] }),
  async 'session/prompt'({ prompt: [{ text }] }) {
    const turn = promptCount++ === 0 ? script : script.next
    for (const [name, ...input] of text.startsWith('[') ? JSON.parse(text) : turn.steps)
      await STEPS[name](...input)
    return { stopReason: 'end_turn', ...turn.result }
  },
}

createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params, ...response } = JSON.parse(line)
  if (!method) return waiting.get(id)?.(response)
  if (method === 'session/cancel') return note({ cancelled: true })
  received[method] = params
  try {
    send({ id, result: await HANDLERS[method](params) })
  } catch (error) {
    send({ id, error: { code: -32603, message: error.message } })
  }
})
