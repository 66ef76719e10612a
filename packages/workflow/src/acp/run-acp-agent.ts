import { Refusal } from '@waggle/core/errors'
import type { Settings } from '@waggle/core/settings'
import { type AgentCommand, acpAgentCommand } from '../deployment/commands.ts'
import { startAgentProcess } from './agent-process.ts'
import { ConnectedAgent } from './connected-agent.ts'
import { type Answer, converse, type Failure } from './converse.ts'
import { type Pool, poolOf } from './pool.ts'
import { type AcpTool, startToolServer } from './tool-server.ts'

export type { AcpTool }

export interface AcpRequest {
  settings: Settings
  tenantName: string
  /** The agent's name in the deployment's configuration. */
  name: string
  prompt: string
  /** Is given the agent's working folder. */
  tools(folder: string): AcpTool[]
  /** Counts from the agent's start, not from when the run began to wait for a place. */
  timeoutSeconds: number
  /** Cancels the agent. The result is then a `timeout`. */
  signal: AbortSignal
}

/** `secrets` are the values that the agent was given, and that must stay out of logs and replies. */
export type AcpResult = (Answer | Failure) & { secrets: string[] }

/** `replaced` settles once a process that has answered is gone, and another is ready in its place. */
type Ending = (Answer | Failure) & { replaced?: Promise<void> }

/**
 * Runs one prompt in a new session. After a fault the process is gone, with its folder, by the time that it returns.
 * An answer does not wait for that. Rejects only with an error of `tools` or of a tool, which is no fault of the agent.
 */
export async function runAcpAgent(request: AcpRequest): Promise<AcpResult> {
  const { settings, tenantName, name, signal } = request
  const pool = poolOf(tenantName, name)
  const secrets: string[] = []
  let command: AgentCommand | null
  let leave: () => void
  try {
    command = acpAgentCommand(settings, tenantName, name)
    if (!command) throw new Refusal('not_found', `No ACP agent "${name}" is configured for this tenant.`)
    secrets.push(...command.secrets)
    leave = await pool.takePlace(command.maxAtOnce, signal)
  } catch (error) {
    return { ...notStarted(signal, error), secrets }
  }
  const asking = askWarmOrNew(pool, command, request, secrets)
  void asking.then(({ replaced }) => replaced).then(leave, leave)
  const { replaced: _, ...ending } = await asking
  return { ...ending, secrets }
}

function notStarted(signal: AbortSignal, error: unknown): Failure {
  return { kind: 'failed', fault: signal.aborted ? 'timeout' : 'agent_missing', error }
}

async function askWarmOrNew(
  pool: Pool,
  command: AgentCommand,
  request: AcpRequest,
  secrets: string[],
): Promise<Ending> {
  const warm = pool.take(command)
  if (warm) {
    const ending = await askAndRelease(pool, warm, request, secrets)
    // A process can break while it waits. The prompt has not been sent then, so a new one can have it.
    if (ending.kind === 'answered' || ending.fault === 'timeout' || warm.hasSession) return ending
  }
  let agent: ConnectedAgent
  try {
    agent = new ConnectedAgent(command, await startAgentProcess(command))
  } catch (error) {
    return notStarted(request.signal, error)
  }
  return askAndRelease(pool, agent, request, secrets)
}

async function askAndRelease(
  pool: Pool,
  agent: ConnectedAgent,
  request: AcpRequest,
  secrets: string[],
): Promise<Ending> {
  const ending = await askWithTools(agent, request, secrets).catch(async (error: unknown) => {
    await agent.end()
    throw error
  })
  if (ending.kind === 'failed') {
    await agent.end()
    return { ...ending, error: new Error(agent.child.describe(), { cause: ending.error }) }
  }
  if (ending.stopReason === 'cancelled' || !agent.canServeAgain())
    return { ...ending, replaced: replace(pool, agent) }
  agent.prepareForNextStep()
  pool.keep(agent)
  return ending
}

/** Agents take a second or more to start. One that cannot is tried again, and reported, by the next step. */
async function replace(pool: Pool, agent: ConnectedAgent): Promise<void> {
  const { command } = agent
  await agent.end()
  // Another step's shell could reach into the folder of one that waits.
  if (command.reuse && !command.allow.includes('shell'))
    pool.keep(new ConnectedAgent(command, await startAgentProcess(command)))
}

async function askWithTools(
  agent: ConnectedAgent,
  request: AcpRequest,
  secrets: string[],
): Promise<Answer | Failure> {
  const tools = request.tools(agent.child.folder)
  // opencode goes on listing an earlier session's tools until it is given another server, so it gets an empty one.
  const toolServer = tools.length > 0 || agent.hasHadTools ? await startToolServer(tools) : null
  if (toolServer) secrets.push(toolServer.token)
  const toolNames = tools.map(({ name }) => name)
  const ending = await converse({ ...request, agent, toolServer, toolNames }).finally(toolServer?.close)
  toolServer?.broken.throwIfAborted()
  return ending
}
