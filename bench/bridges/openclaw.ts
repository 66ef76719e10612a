import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import getPort from 'get-port'
import { AGENT_SECRET, CHANNEL_IDS, PERSON } from '../pipeline/cast.ts'
import type { Installation, Peer, Site } from './bridge.ts'

const { BENCH_OPENCLAW: packageFolder = '', BENCH_OPENCLAW_STATE: stateFolder = '' } = process.env
const node = process.env.BENCH_OPENCLAW_NODE ?? process.execPath

function configuration({ relay, modelUrl, folder }: Site, port: number): object {
  const model = { id: 'instant', name: 'instant', contextWindow: 1_000_000, maxTokens: 1000 }
  return {
    // These four would reach beyond this machine.
    update: { checkOnStart: false },
    telemetry: { enabled: false },
    discovery: { mdns: { mode: 'off' } },
    models: {
      catalogRefresh: { enabled: false },
      mode: 'replace',
      providers: {
        bench: { baseUrl: modelUrl, apiKey: 'unused', api: 'openai-completions', models: [model] },
      },
    },
    gateway: {
      mode: 'local',
      bind: 'loopback',
      port,
      auth: { mode: 'token', token: crypto.randomUUID() },
      controlUi: { enabled: false },
    },
    logging: { level: 'warn', consoleLevel: 'warn', file: join(folder, 'openclaw.log') },
    plugins: { allow: ['buzz'], entries: { buzz: { enabled: true } }, slots: { memory: 'none' } },
    tools: { deny: ['*'] },
    cron: { enabled: false },
    agents: {
      defaults: {
        model: { primary: 'bench/instant' },
        workspace: join(folder, 'workspace'),
        skipBootstrap: true,
        skills: [],
        typingMode: 'never',
        heartbeat: { every: '0m' },
      },
    },
    messages: {
      inbound: { debounceMs: 0 },
      queue: { mode: 'followup', cap: 10_000, debounceMsByChannel: { buzz: 0 } },
    },
    channels: {
      buzz: {
        name: 'assistant',
        relayUrl: relay.url,
        privateKey: AGENT_SECRET,
        groupPolicy: 'allowlist',
        groupAllowFrom: [PERSON.pubkey],
        groups: Object.fromEntries(CHANNEL_IDS.map((id) => [id, { requireMention: true }])),
      },
    },
  }
}

async function install(site: Site): Promise<Installation> {
  // OpenClaw trusts its Buzz plugin only if its own state records the installation.
  const state = join(site.folder, 'state')
  cpSync(stateFolder, state, { recursive: true, verbatimSymlinks: true })
  const file = join(state, 'openclaw.json')
  writeFileSync(file, JSON.stringify(configuration(site, await getPort())))
  const env = {
    OPENCLAW_STATE_DIR: state,
    OPENCLAW_NO_AUTO_UPDATE: '1',
    OPENCLAW_DISABLE_BONJOUR: '1',
    OPENCLAW_OFFLINE: '1',
    OPENCLAW_NO_RESPAWN: '1',
    DO_NOT_TRACK: '1',
  }
  const args = [join(packageFolder, 'openclaw.mjs'), 'gateway', 'run']
  return { programs: { OpenClaw: { command: node, args, env } } }
}

export const OPENCLAW: Peer = {
  name: 'OpenClaw',
  isPresent: packageFolder !== '' && stateFolder !== '',
  install,
}
