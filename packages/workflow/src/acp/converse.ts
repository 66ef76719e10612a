import { setTimeout as sleep } from 'node:timers/promises'
import { MessageTooLargeError, RequestError, type StopReason } from '@agentclientprotocol/sdk/unstable'
import { isRefusal } from '@waggle/core/errors'
import { CANCELLED, type ConnectedAgent, GRACE_MS } from './connected-agent.ts'
import type { PromptResponse } from './responses.ts'
import type { ToolServer } from './tool-server.ts'
import { Turn } from './turn.ts'

const GO_ON =
  'That is not allowed here, and asking again will not change it. Answer as well as you can without it.'

export interface Answer {
  kind: 'answered'
  text: string
  stopReason: StopReason
  usage?: { inputTokens: number; outputTokens: number }
  permissions: { granted: number; denied: number }
}

export interface Failure {
  kind: 'failed'
  fault: 'agent_missing' | 'agent_crashed' | 'agent_refused' | 'timeout'
  error: unknown
}

export interface Conversation {
  agent: ConnectedAgent
  toolServer: ToolServer | null
  toolNames: string[]
  prompt: string
  timeoutSeconds: number
  signal: AbortSignal
}

/** Sends one prompt in a new session, and waits for the first of an answer, a fault and a deadline. */
export async function converse(conversation: Conversation): Promise<Answer | Failure> {
  const { agent, toolServer, toolNames, prompt, timeoutSeconds, signal } = conversation
  const { allow, idleSeconds } = agent.command
  let isInterrupted = false
  let interrupt: (fault: Failure['fault'], error: unknown) => void
  const interrupted = new Promise<Failure>((resolve) => {
    interrupt = (fault, error) => {
      isInterrupted = true
      resolve({ kind: 'failed', fault, error })
    }
  })

  const total = setTimeout(
    () => interrupt('timeout', new Error(`The agent did not finish in ${timeoutSeconds} s.`)),
    timeoutSeconds * 1000,
  )
  const idle = setTimeout(() => {
    if (toolServer?.isBusy()) idle.refresh()
    else interrupt('timeout', new Error(`The agent was silent for ${idleSeconds} s.`))
  }, idleSeconds * 1000)
  const stop = (): void => interrupt('timeout', signal.reason)
  signal.addEventListener('abort', stop)
  toolServer?.broken.addEventListener('abort', stop)
  if (signal.aborted) stop()

  function send(text: string): Promise<PromptResponse> {
    if (isInterrupted) throw new Error('the conversation was interrupted')
    return agent.prompt(text)
  }

  async function ask(): Promise<Answer> {
    const mode = await agent.openSession(toolServer)
    const turn = new Turn({ allow, folder: agent.child.folder, toolNames }, mode)
    agent.listen({
      take(update) {
        idle.refresh()
        try {
          turn.take(update)
        } catch (error) {
          interrupt('agent_refused', error)
        }
      },
      decide(request) {
        idle.refresh()
        return isInterrupted ? CANCELLED : turn.decide(request)
      },
    })
    // An agent takes a prompt that starts with a slash for one of its own commands.
    const first = await send(prompt.trimStart().startsWith('/') ? `Request: ${prompt}` : prompt)
    // Codex ends its turn at a denied edit, and waits to be told what to do instead.
    const last = first.stopReason === 'cancelled' && turn.permissions.denied > 0 ? await send(GO_ON) : first
    const usages = [...new Set([first, last])].flatMap(({ usage }) => usage ?? [])
    return {
      kind: 'answered',
      text: turn.text,
      stopReason: turn.isCutShort ? 'max_tokens' : last.stopReason,
      ...(usages.length > 0 && { usage: totalOf(usages) }),
      permissions: turn.permissions,
    }
  }

  const asked = ask().catch((error): Failure => ({ kind: 'failed', fault: faultOf(error), error }))
  const ending = await Promise.race([interrupted, asked])
  if (isInterrupted && agent.hasSession) {
    agent.cancel()
    await Promise.race([asked, sleep(GRACE_MS)])
  }
  clearTimeout(total)
  clearTimeout(idle)
  signal.removeEventListener('abort', stop)
  return ending
}

function faultOf(error: unknown): Failure['fault'] {
  const isAlive = error instanceof RequestError || error instanceof MessageTooLargeError || isRefusal(error)
  return isAlive ? 'agent_refused' : 'agent_crashed'
}

/** Codex reports each prompt's tokens apart, and agents leave cached tokens out of `inputTokens`. */
function totalOf(usages: NonNullable<PromptResponse['usage']>[]): Answer['usage'] {
  const total = { inputTokens: 0, outputTokens: 0 }
  for (const { inputTokens, cachedReadTokens, cachedWriteTokens, outputTokens } of usages) {
    total.inputTokens += inputTokens + (cachedReadTokens ?? 0) + (cachedWriteTokens ?? 0)
    total.outputTokens += outputTokens
  }
  return total
}
