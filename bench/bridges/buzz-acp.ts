import { serveOnLoopback } from '../../tests/support/loopback.ts'
import { AGENT_KEY, AGENT_SECRET, PERSON } from '../pipeline/cast.ts'
import { buildInstantAgent, type Installation, type Peer, type Site } from './bridge.ts'

const command = process.env.BENCH_BUZZ_ACP ?? ''

async function install({ relay, folder, defer }: Site): Promise<Installation> {
  const completionUrl = await serveOnLoopback(defer, (request, response) =>
    request.resume().on('end', () => response.end()),
  )
  const env = {
    BUZZ_RELAY_URL: relay.url,
    BUZZ_PRIVATE_KEY: AGENT_SECRET,
    BUZZ_ACP_AGENT_OWNER: PERSON.pubkey,
    BUZZ_ACP_AGENT_COMMAND: process.execPath,
    BUZZ_ACP_AGENT_ARGS: `${buildInstantAgent(folder)},${AGENT_KEY}`,
    BUZZ_ACP_AGENTS: '2',
    BUZZ_ACP_MULTIPLE_EVENT_HANDLING: 'queue',
    BUZZ_ACP_EVENT_BUFFER: '16384',
    BUZZ_ACP_CONTEXT_MESSAGE_LIMIT: '0',
    BUZZ_ACP_LOCAL_PUBLICATION_ENABLED: 'true',
    BUZZ_ACP_PUBLICATION_API_BASE_URL: completionUrl,
    BUZZ_ACP_PUBLICATION_TOKEN: 'unused',
    RUST_LOG: 'error',
  }
  const args = ['--no-typing', '--no-presence', '--no-memory', '--no-base-prompt']
  return { programs: { 'buzz-acp and agents': { command, args, env } } }
}

export const BUZZ_ACP: Peer = { name: 'buzz-acp', isPresent: command !== '', forgetsOnRestart: true, install }
