import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { createApiKey } from '@waggle/access'
import { KINDS, METHODS } from '@waggle/design/practice'
import { expect, onTestFinished, test } from 'vitest'
import { WAGGLE } from '../support/command.ts'
import { spawnWeb, waggle } from '../support/processes.ts'
import { createStore } from '../support/store.ts'
import { xlsx } from './office-files.ts'
import { approval, checkOf, DEFECT, insight, newProject } from './support.ts'

const ANSWER = 'The rota on the wall is a month old'

async function connect(transport) {
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(transport)
  onTestFinished(() => client.close())
  return client
}

const overStdio = (env, ...args) =>
  connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [WAGGLE, 'mcp', ...args],
      env: { PATH: process.env.PATH, ...env },
    }),
  )

const overHttp = (url, key) =>
  connect(
    new StreamableHTTPClientTransport(new URL('/api/mcp', url), {
      requestInit: { headers: { authorization: `Bearer ${key}` } },
    }),
  )

const callerIn = (projectId) => (client) => async (name, input) => {
  const { isError, content } = await client.callTool({ name, arguments: { projectId, ...input } })
  if (isError) throw new Error(content[0].text)
  return JSON.parse(content[0].text)
}

function folderWithSurvey({ WAGGLE_DATA }) {
  const folder = join(WAGGLE_DATA, 'research')
  mkdirSync(folder)
  writeFileSync(
    join(folder, 'survey.xlsx'),
    xlsx({
      Answers: [
        ['Respondent', 'Answer'],
        ['P1', ANSWER],
      ],
    }),
  )
  writeFileSync(join(WAGGLE_DATA, 'private.txt'), 'Not for agents')
  return folder
}

async function workUpToTheGate(projectId, clients, approver) {
  const [author, critic] = clients.map(callerIn(projectId))
  await expect(author('sd_evidence_import', { path: '../private.txt', source: 'notes' })).rejects.toThrow(
    'no such file in your folder',
  )
  expect(await author('sd_evidence_import', { path: 'survey.xlsx', source: 'survey' })).toMatchObject({
    added: 1,
  })
  const [{ id }] = (await author('sd_evidence_query', { query: 'rota' })).items
  await expect(
    author('sd_artifact_write', { kind: 'insight-set', nodes: [insight([id], { quote: 'a year old' })] }),
  ).rejects.toThrow('nodes[0].fields.quote')
  const { id: artifactId } = await author('sd_method_run', {
    methodId: 'insight-synthesis',
    nodes: [insight([id], { quote: 'a month old' })],
  })

  await critic('sd_review', { artifactId, revision: 1, verdict: 'veto', rows: [DEFECT] })
  expect(await critic('sd_factcheck')).toMatchObject({ ok: false })
  await author('sd_artifact_write', { artifactId, nodes: [insight([id], { confidence: 'low' })] })
  const pass = { artifactId, revision: 2, verdict: 'pass', rows: [checkOf(id)] }
  await expect(author('sd_review', pass)).rejects.toThrow('someone else')
  await critic('sd_review', pass)
  expect(await critic('sd_review_list')).toMatchObject([
    { verdict: 'veto', passedIn: 2, author: 'agent:sd-synthesizer' },
    { reviewer: 'agent:sd-critic' },
  ])
  expect((await author('sd_export_report')).content).toContain(ANSWER)

  for (const agent of [author, critic])
    await expect(agent('sd_phase_advance', approval(approver))).rejects.toThrow('Only a person')
  expect(await critic('sd_phase_status')).toMatchObject({ phase: 'discover', ready: true, receipts: [] })
}

test('over stdio, agents get from import through veto, repair and pass to the gate, whoever is logged in', async () => {
  const { env, host } = await createStore()
  const email = 'ada@example.test'
  expect(await waggle(env, ['login', email, '--create'], 'a long way from guessable')).toMatchObject({
    status: 0,
  })
  const [{ projectId }, other] = [await newProject(host), await newProject(host)]
  const [author, critic, unnamed] = await Promise.all([
    overStdio(env, '--agent', 'sd-synthesizer', '--folder', folderWithSurvey(env)),
    overStdio(env, '--agent', 'sd-critic', '--projectId', projectId),
    overStdio(env),
  ])
  await workUpToTheGate(projectId, [author, critic], email)
  await expect(callerIn(projectId)(unnamed)('sd_phase_advance', approval(email))).rejects.toThrow(
    'Only a person',
  )
  await expect(callerIn(other.projectId)(critic)('sd_project_open')).rejects.toThrow('No such project')

  expect(await waggle(env, ['mcp', '--projectId', ''])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('projectId'),
  })
  expect((await critic.listTools()).tools.map(({ name }) => name)).not.toContain('sd_evidence_withdraw')
  expect((await critic.listResources()).resources).toHaveLength(METHODS.length + 2 * KINDS.length)
  const read = async (uri) => JSON.parse((await critic.readResource({ uri })).contents[0].text)
  expect(await read('waggle://methods/five-whys')).toMatchObject({ kind: 'insight-set' })
  expect(await read('waggle://kinds/journey-map')).toMatchObject({ schema: { type: 'array' } })
  expect(await read('waggle://templates/kpi-tree')).toMatchObject({ kind: 'kpi-tree' })
})

test('against a server they do the same with scoped keys, and files travel as bytes', async () => {
  const { env, host } = await createStore()
  const [{ projectId, lead }, other] = [await newProject(host), await newProject(host)]
  const keyOf = async (agent) =>
    (await waggle(env, ['key', 'create', agent, '--agent', agent, '--projectId', projectId, '--json'])).json()
      .token
  const [url, authorKey, criticKey] = await Promise.all([
    spawnWeb(env),
    keyOf('sd-synthesizer'),
    keyOf('sd-critic'),
  ])
  const folder = folderWithSurvey(env)
  const remote = (key) => ({
    WAGGLE_URL: url,
    WAGGLE_API_KEY: key,
    WAGGLE_DATA: join(env.WAGGLE_DATA, 'elsewhere'),
  })
  const clients = await Promise.all([
    overStdio(remote(authorKey), '--folder', folder),
    overHttp(url, criticKey),
  ])
  await workUpToTheGate(projectId, clients, lead.actor.email)
  await expect(
    callerIn(projectId)(clients[1])('sd_evidence_import', { path: join(folder, 'survey.xlsx'), source: 's' }),
  ).rejects.toThrow('reads no path')
  await expect(callerIn(other.projectId)(clients[1])('sd_project_open')).rejects.toThrow('No such project')

  const { token } = await createApiKey(lead, { name: 'own' })
  await expect(overHttp(url, token)).rejects.toThrow("agent's key")
  expect(await waggle(remote(token), ['mcp'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("agent's key"),
  })

  // Larger than any other request may be.
  writeFileSync(join(folder, 'large.csv'), `Answer,Padding\n${`Too slow,${'0'.repeat(5000)}\n`.repeat(1000)}`)
  const imported = await waggle(remote(token), [
    'evidence-import',
    '--projectId',
    projectId,
    '--source',
    'large',
    '--path',
    join(folder, 'large.csv'),
    '--json',
  ])
  expect(imported.json()).toMatchObject({ added: 1, originsAdded: 1000 })
})
