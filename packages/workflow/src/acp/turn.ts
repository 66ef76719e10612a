import type {
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable'
import { Refusal } from '@waggle/core/errors'
import { announcedMode } from './modes.ts'
import { isAllowed, oversteps, type Policy } from './policy.ts'

const MAX_ANSWER_LENGTH = 1_000_000

/** What an agent says and asks for in answer to one prompt. */
export class Turn {
  readonly permissions = { granted: 0, denied: 0 }
  /** Calls in progress. A later message about one carries only the fields that changed. */
  readonly #calls = new Map<string, ToolCallUpdate>()
  readonly #granted = new Set<string>()
  #text = ''
  #messageId?: string | null

  constructor(
    private readonly policy: Policy,
    private readonly mode: string | null,
  ) {}

  /** What the agent has said since its last tool call. */
  get text(): string {
    return this.#text.slice(0, MAX_ANSWER_LENGTH).toWellFormed()
  }

  get isCutShort(): boolean {
    return this.#text.length > MAX_ANSWER_LENGTH
  }

  /** Refuses an update which shows that the agent is not asking first. */
  take(update: SessionUpdate): void {
    const mode = announcedMode(update)
    if (this.mode && mode && mode !== this.mode) {
      throw new Refusal('forbidden', `The agent left the mode "${this.mode}" for "${mode}".`)
    }
    if (update.sessionUpdate === 'agent_message_chunk') {
      if (update.content.type !== 'text' || this.isCutShort) return
      const isNewMessage = this.#messageId && update.messageId && update.messageId !== this.#messageId
      this.#text += (isNewMessage && this.#text ? '\n\n' : '') + update.content.text
      this.#messageId = update.messageId
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      if (update.sessionUpdate === 'tool_call') this.#text = ''
      const call = this.#track(update)
      if (
        call.status === 'completed' &&
        !this.#granted.has(call.toolCallId) &&
        oversteps(this.policy, call)
      ) {
        throw new Refusal(
          'forbidden',
          `The agent did not ask, or was denied, before a call of the kind "${call.kind}".`,
        )
      }
      if (call.status === 'completed' || call.status === 'failed') this.#calls.delete(call.toolCallId)
    }
  }

  /** Grants once or not at all: after "always", the agent would stop asking. */
  decide({ toolCall, options }: RequestPermissionRequest): RequestPermissionResponse {
    const offered = (kind: string): string | undefined =>
      options.find((option) => option.kind === kind)?.optionId
    const grant = isAllowed(this.policy, this.#track(toolCall)) ? offered('allow_once') : undefined
    if (grant !== undefined) this.#granted.add(toolCall.toolCallId)
    this.permissions[grant === undefined ? 'denied' : 'granted']++
    const optionId = grant ?? offered('reject_once') ?? offered('reject_always')
    return { outcome: optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } }
  }

  #track(update: ToolCallUpdate): ToolCallUpdate {
    // opencode repeats a call with its input and locations empty when it asks for it.
    const changes = Object.entries(update).filter(([, value]) => Object.keys(value ?? {}).length > 0)
    const call = {
      toolCallId: update.toolCallId,
      ...this.#calls.get(update.toolCallId),
      ...Object.fromEntries(changes),
    }
    this.#calls.set(call.toolCallId, call)
    return call
  }
}
