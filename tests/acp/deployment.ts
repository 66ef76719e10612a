import { spawnSync } from 'node:child_process'
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { readSettings } from '@waggle/core/settings'
import { onTestFinished } from 'vitest'
import { runAcpAgent } from '../../packages/workflow/src/acp/run-acp-agent.ts'

export const STUB = fileURLToPath(new URL('stub-agent.mjs', import.meta.url))

/** A folder that another user can enter, and that goes when the test ends. */
export function openFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'waggle-acp-test-'))
  chmodSync(folder, 0o755)
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

/** A data folder with this as its `waggle.yaml`. */
export function createDeployment(configuration, env = {}) {
  const folder = openFolder()
  const file = join(folder, 'waggle.yaml')
  writeFileSync(file, typeof configuration === 'string' ? configuration : JSON.stringify(configuration))
  return { folder, file, settings: readSettings({ WAGGLE_DATA: folder, ...env }) }
}

/** A deployment whose agent `stub` follows the steps. `script` holds the rest of what stub-agent.mjs takes. */
export function createStub(steps, { script, program = STUB, env, ...agent } = {}) {
  const notesFile = join(openFolder(), 'notes.jsonl')
  writeFileSync(notesFile, '')
  chmodSync(notesFile, 0o666)
  const args = [program, JSON.stringify({ steps, ...script })]
  const stub = { command: process.execPath, args, env: { NOTES: notesFile, ...env }, ...agent }
  const deployment = createDeployment({ agents: { stub } })
  return {
    ...deployment,
    notes: () =>
      readFileSync(notesFile, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    run: (request) =>
      runAcpAgent({
        settings: deployment.settings,
        tenantName: 'default',
        name: 'stub',
        prompt: 'A question',
        tools: () => [],
        timeoutSeconds: 50,
        signal: new AbortController().signal,
        ...request,
      }),
  }
}

export const runStub = (steps, agent, request) => createStub(steps, agent).run(request)

/** A zombie counts as ended: in a container, nothing may be there to collect it. */
export const isRunning = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim())

export const lookUp = (call = async (input) => ({ found: input.id })) => ({
  name: 'look_up',
  description: 'Finds a record.',
  inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  call,
})
