import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Caller, importSigner } from '@waggle/access'
import { applyMapping, type mappingSchema } from '@waggle/bridge'
import { applyWorkflow, checkAgents, setModel, setModelInput } from '@waggle/workflow'
import type { z } from 'zod'
import { WAGGLE } from '../../tests/support/command.ts'
import { deploy, type QueueBackend } from '../deployment.ts'
import { AGENT_KEY, AGENT_SECRET, CHANNEL_IDS, PERSON } from '../pipeline/cast.ts'
import { type Bridge, buildInstantAgent, type Installation, type Site } from './bridge.ts'

export type Mapping = z.input<typeof mappingSchema>

/** Sets up what a workflow needs, and returns the workflow's name. It may add to the mapping. */
export type Preparation = (host: Caller, site: Site, mapping: Mapping) => Promise<string>

export const addModel = (host: Caller, name: string, baseUrl: string): Promise<void> =>
  setModel(host, setModelInput.parse({ name, provider: 'openai-compatible', modelId: name, baseUrl }))

export async function addWorkflow(host: Caller, name: string, steps: object[]): Promise<string> {
  await applyWorkflow(host, { source: JSON.stringify({ name, steps }) }, [])
  return name
}

export const prepareAssistant: Preparation = async (host, { modelUrl }) => {
  await addModel(host, 'default', modelUrl)
  return 'assistant'
}

const prepareAgent: Preparation = (host, { folder }) => {
  const instant = { command: process.execPath, args: [buildInstantAgent(folder)] }
  writeFileSync(join(folder, 'waggle.yaml'), JSON.stringify({ agents: { instant } }))
  return addWorkflow(host, 'instant-agent', [
    { id: 'answer', type: 'agent', acp: 'instant' },
    { id: 'reply', type: 'reply', text: '{{ steps.answer.text }}' },
  ])
}

export function waggle(variant: string, prepare: Preparation, queue: QueueBackend = 'PostgreSQL'): Bridge {
  async function install(site: Site): Promise<Installation> {
    const { run, relay, folder, defer } = site
    const { host, env, servers } = await deploy(defer, folder, queue)
    await importSigner(host, { name: 'assistant', secretKey: AGENT_SECRET })
    const mapping: Mapping = {
      name: 'bench',
      community: { host: relay.host, relay: relay.url },
      agents: [],
      actors: [{ subject: 'person', pubkey: PERSON.pubkey }],
      channels: CHANNEL_IDS.map((id) => ({
        id,
        agents: ['assistant'],
        members: [{ subject: 'person', role: 'lead', actions: ['workflow.invoke'] }],
      })),
    }
    const workflow = await prepare(host, site, mapping)
    mapping.agents.push({ name: 'assistant', pubkey: AGENT_KEY, credential: 'assistant', workflow })
    await applyMapping(host, { source: mapping, basedOn: 0 }, checkAgents)

    const workerArgs = (roles: string): string[] => {
      const profileName = `${variant} ${roles}`.replaceAll(/\W+/g, '-')
      const profiling = run.profileFolder
        ? ['--cpu-prof', `--cpu-prof-dir=${run.profileFolder}`, `--cpu-prof-name=${profileName}.cpuprofile`]
        : []
      return [...profiling, WAGGLE, 'worker', '--role', roles]
    }
    const programs = Object.fromEntries(
      run.workers.map((roles, index) => [
        `worker ${index + 1} (${roles})`,
        { command: process.execPath, args: workerArgs(roles), env },
      ]),
    )
    return { programs, servers }
  }
  return { name: `Waggle, ${variant}`, install }
}

export const WAGGLE_WITH_MODEL = waggle('model', prepareAssistant)
export const WAGGLE_WITH_AGENT = waggle('ACP agent', prepareAgent)
export const wagglePing = (queue: QueueBackend): Bridge =>
  waggle(`ping, queue on ${queue}`, async () => 'ping', queue)
