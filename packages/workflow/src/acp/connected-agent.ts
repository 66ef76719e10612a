import { setTimeout as sleep } from 'node:timers/promises'
import {
  type ClientConnection,
  client,
  type InitializeResponse,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
} from '@agentclientprotocol/sdk/unstable'
import { parseOrRefuse, Refusal } from '@waggle/core/errors'
import type { AgentCommand } from '../deployment/commands.ts'
import type { AgentProcess } from './agent-process.ts'
import { KEEP_SESSIONS_APART, sessionMeta } from './known-agents.ts'
import { enterAskingMode } from './modes.ts'
import { newSessionResponse, type PromptResponse, promptResponse } from './responses.ts'
import type { ToolServer } from './tool-server.ts'

/** How long a cancelled agent gets to wind down, and the last output of one that has exited gets to arrive. */
export const GRACE_MS = 1000
export const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } }

const CLOSE_MS = 5000
const MAX_AGE_MS = 15 * 60_000
const MAX_SESSIONS = 1000
/** The known agents keep some of each session in memory and in HOME, even once it is closed. */
const MAX_KNOWN_AGENT_SESSIONS = 50

export interface SessionListener {
  take(update: SessionUpdate): void
  decide(request: RequestPermissionRequest): RequestPermissionResponse
}

/** An agent's process and the connection to it. It has one session at a time, and hears nothing of earlier ones. */
export class ConnectedAgent {
  readonly #connection: ClientConnection
  readonly #startedAt = performance.now()
  readonly #sessionIds = new Set<string>()
  readonly #initialized: Promise<void>
  #about?: InitializeResponse
  #session?: { id: string; listener?: SessionListener }
  #closing?: Promise<void>
  /** Opened ahead of a step that offers no tools. */
  #spare?: Promise<NewSessionResponse>
  #hasHadTools = false

  constructor(
    readonly command: AgentCommand,
    readonly child: AgentProcess,
  ) {
    const listenerOf = (sessionId: string): SessionListener | undefined =>
      sessionId === this.#session?.id ? this.#session.listener : undefined
    this.#connection = client({ name: 'waggle' })
      .onNotification('session/update', ({ params }) => listenerOf(params.sessionId)?.take(params.update))
      .onRequest(
        'session/request_permission',
        ({ params }) => listenerOf(params.sessionId)?.decide(params) ?? CANCELLED,
      )
      .connect(child.stream)
    this.#initialized = this.#initialize()
    // The first step hears of it.
    this.#initialized.catch(() => {})
    // A grandchild can hold the pipes open after the agent has gone.
    void child.exited
      .then(() => sleep(GRACE_MS, undefined, { ref: false }))
      .then(() => this.#connection.close())
  }

  get disconnected(): Promise<void> {
    return this.#connection.closed
  }

  get hasHadTools(): boolean {
    return this.#hasHadTools
  }

  get hasSession(): boolean {
    return this.#session !== undefined
  }

  /** Whether another step can use this process and learn nothing of those before it. */
  canServeAgain(): boolean {
    const { allow, reuse } = this.command
    if (!reuse || allow.length > 0 || performance.now() - this.#startedAt > MAX_AGE_MS) return false
    // What an unfamiliar agent has written could be a memory that it reads in every session.
    return this.#closesSessions && KEEP_SESSIONS_APART.includes(this.#about?.agentInfo?.name ?? '')
      ? this.#sessionIds.size < MAX_KNOWN_AGENT_SESSIONS
      : this.#sessionIds.size < MAX_SESSIONS && !this.child.hasWritten()
  }

  /** Returns the mode that the new session is in. */
  async openSession(toolServer: ToolServer | null): Promise<string | null> {
    await this.#initialized
    this.child.forgetStderr()
    this.#hasHadTools ||= toolServer !== null
    let session = await this.#spare
    this.#spare = undefined
    if (session && toolServer) this.#close(session.sessionId)
    if (!session || toolServer) session = await this.#newSession(toolServer)
    const { sessionId } = session
    // Only now, since a session that has waited could have left the mode, or died.
    const mode = await enterAskingMode(this.#connection.agent, session, this.command.mode)
    this.#session = { id: sessionId }
    return mode
  }

  listen(listener: SessionListener): void {
    this.#session = { id: this.#sessionId, listener }
  }

  async prompt(text: string): Promise<PromptResponse> {
    const response = await this.#connection.agent.request('session/prompt', {
      sessionId: this.#sessionId,
      prompt: [{ type: 'text', text }],
    })
    return parseOrRefuse(promptResponse, response, 'The agent did not end its turn as ACP asks.')
  }

  cancel(): void {
    this.#connection.agent.notify('session/cancel', { sessionId: this.#sessionId }).catch(() => {})
  }

  /** Closes the session and, since that takes real agents longer than all the rest of a reply, opens the next. */
  prepareForNextStep(): void {
    this.#close(this.#sessionId)
    this.#session = undefined
    if (this.#hasHadTools) return
    this.#spare = this.#newSession(null)
    this.#spare.catch(() => this.#connection.close())
  }

  end(): Promise<void> {
    this.#connection.close()
    return this.child.end()
  }

  get #sessionId(): string {
    if (!this.#session) throw new Error('no session is open')
    return this.#session.id
  }

  get #closesSessions(): boolean {
    return Boolean(this.#about?.agentCapabilities?.sessionCapabilities?.close)
  }

  async #newSession(toolServer: ToolServer | null): Promise<NewSessionResponse> {
    await this.#closing
    const route = this.#about?.agentCapabilities?.mcpCapabilities?.http ? 'http' : 'stdio'
    const session = await this.#connection.agent.request('session/new', {
      cwd: this.child.folder,
      mcpServers: toolServer ? [toolServer[route]] : [],
      _meta: sessionMeta(this.command.allow),
    })
    const { sessionId } = parseOrRefuse(newSessionResponse, session, 'The agent opened no session.')
    if (this.#sessionIds.has(sessionId)) throw new Refusal('invalid', 'The agent used a session id twice.')
    this.#sessionIds.add(sessionId)
    return session
  }

  /** The next session waits for this, but no reply does. An agent that fails at it is disconnected. */
  #close(sessionId: string): void {
    if (!this.#closesSessions) return
    const disconnect = (): void => this.#connection.close()
    const deadline = setTimeout(disconnect, CLOSE_MS)
    this.#closing = this.#connection.agent
      .request('session/close', { sessionId })
      .catch(disconnect)
      .then(() => clearTimeout(deadline))
  }

  async #initialize(): Promise<void> {
    const about = await this.#connection.agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: {},
    })
    if (about?.protocolVersion !== PROTOCOL_VERSION) {
      throw new Refusal('invalid', `The agent speaks ACP ${about?.protocolVersion}, not ${PROTOCOL_VERSION}.`)
    }
    this.#about = about
  }
}
