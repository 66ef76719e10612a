import { existsSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { callerOfApiKey } from '@waggle/access'
import { parseYamlOrJson } from '@waggle/core/documents'
import { exampleOf, kindOf } from '@waggle/design/practice'
import { renderPack, writePack } from '@waggle/team/packs'
import { personaOf } from '@waggle/team/personas'
import { runTool } from '@waggle/tools'
import { expect, onTestFinished, test } from 'vitest'
import { WAGGLE } from '../support/command.ts'
import { filesIn, scratchFolder } from '../support/folders.ts'
import { waggle } from '../support/processes.ts'
import { createStore } from '../support/store.ts'

async function storeWithProject() {
  const store = await createStore()
  const { id: projectId } = await runTool(store.host, 'project_create', { name: 'Makerspace' })
  const connect = (...flags) =>
    waggle(store.env, ['--json', 'pack', 'connect', '--projectId', projectId, ...flags])
  return { ...store, projectId, connect }
}

const savedServer = (folder, slug) =>
  JSON.parse(readFileSync(join(folder, slug, 'mcp.json'), 'utf8')).mcpServers[slug]

async function clientOf(server) {
  const client = new Client({ name: 'host', version: '1.0.0' })
  await client.connect(new StdioClientTransport(server))
  onTestFinished(() => client.close())
  return {
    tools: async () => (await client.listTools()).tools.map(({ name }) => name).sort(),
    async call(name, input = {}) {
      const { isError, content } = await client.callTool({ name, arguments: input })
      if (isError) throw new Error(content[0].text)
      return JSON.parse(content[0].text)
    },
  }
}

test('an emitted mapper writes and an emitted critic passes, each with its own tools in one project', async () => {
  const { env, host, projectId, connect } = await storeWithProject()
  const other = await runTool(host, 'project_create', { name: 'Another client' })
  const { nodes, evidence } = exampleOf(kindOf('journey-map'))
  for (const { kind, source, body, participants } of evidence)
    await runTool(host, 'evidence_add', { projectId, kind, source, body, speaker: participants[0] })

  const connected = await connect()
  const { folder, connections } = connected.json()
  expect(connections).toHaveLength(10)
  expect(connected.stdout + connected.stderr).not.toContain('wgk_')
  for (const file of connections.flatMap(({ files }) => files))
    expect(statSync(file).mode & 0o777).toBe(0o600)

  // The mapper starts from the pack's own entry, and the critic from the settings that were saved.
  const bin = scratchFolder()
  symlinkSync(WAGGLE, join(bin, 'waggle'))
  const [entry] = parseYamlOrJson(
    renderPack('buzz').get('agents/sd-mapper.persona.md').split('---\n')[1],
  ).mcp_servers
  const [mapper, critic] = await Promise.all([
    clientOf({
      ...entry,
      env: { PATH: `${bin}:${dirname(process.execPath)}`, WAGGLE_DATA: env.WAGGLE_DATA },
    }),
    clientOf(savedServer(folder, 'sd-critic')),
  ])
  expect(await mapper.tools()).toEqual(['sd_project_list', ...personaOf('sd-mapper').tools].sort())
  expect((await mapper.call('sd_project_list')).map(({ id }) => id)).toEqual([projectId])
  await expect(mapper.call('sd_project_open', { projectId: other.id })).rejects.toThrow('No such project')

  const artifact = { projectId, artifactId: 'first-month' }
  await mapper.call('sd_method_run', { ...artifact, methodId: 'journey-mapping', nodes })
  const rows = [{ type: 'check', finding: 'The stages match the interviews.', evidence: [evidence[0].id] }]
  const review = { ...artifact, revision: 1, verdict: 'pass', rows }
  const asResearcher = await waggle(env, [
    'review',
    ...Object.entries({ ...review, rows: JSON.stringify(rows) }).flatMap(([flag, value]) => [
      `--${flag}`,
      `${value}`,
    ]),
    ...['--persona', 'sd-researcher'],
  ])
  expect(asResearcher).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('does not allow sd_review'),
  })

  expect(await critic.call('sd_review', review)).toMatchObject({
    status: 'final',
    reviewer: 'agent:sd-critic',
  })
  expect(await runTool(host, 'artifact_list', { projectId })).toMatchObject([
    { status: 'final', author: 'agent:sd-mapper' },
  ])
})

test('connecting again takes --replace, which revokes the key that it replaces', async () => {
  const { host, connect } = await storeWithProject()
  const out = scratchFolder()
  const flags = ['--out', out, '--url', 'https://waggle.example.test', '--persona', 'sd-mapper']
  await connect(...flags)
  const first = savedServer(out, 'sd-mapper').env
  expect(first).toEqual({ WAGGLE_URL: 'https://waggle.example.test', WAGGLE_API_KEY: expect.any(String) })

  expect((await connect(...flags)).json().error).toContain('--replace')
  expect(await callerOfApiKey(host, first.WAGGLE_API_KEY)).not.toBeNull()

  await connect(...flags, '--replace')
  const { WAGGLE_API_KEY } = savedServer(out, 'sd-mapper').env
  for (const text of Object.values(filesIn(out))) expect(text).toContain(WAGGLE_API_KEY)
  expect(await callerOfApiKey(host, first.WAGGLE_API_KEY)).toBeNull()
  expect((await callerOfApiKey(host, WAGGLE_API_KEY)).actor.name).toBe('sd-mapper')
})

test('no key is made for a folder in a pack, and a persona without one gets no other rights', async () => {
  const { env, prisma, connect } = await storeWithProject()
  const pack = scratchFolder()
  writePack('buzz-desktop', pack)
  const [inPack, unconnected] = await Promise.all([
    connect('--out', join(pack, 'deep/keys')),
    waggle(env, ['mcp', '--persona', 'sd-mapper']),
  ])
  expect(inPack.json().error).toContain('inside a pack')
  expect([await prisma.apiKey.count(), existsSync(join(pack, 'deep'))]).toEqual([0, false])
  expect(unconnected).toMatchObject({ status: 1, stderr: expect.stringContaining('waggle pack connect') })
})
