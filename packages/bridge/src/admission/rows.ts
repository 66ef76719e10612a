import type { Seal } from '@waggle/access'
import { anchorOf, Kind, type VerifiedEvent } from '@waggle/buzz'
import { newId } from '@waggle/core/ids'
import type { InboxEvent } from '@waggle/db'
import { HOW_TO_DECIDE, HOW_TO_DECIDE_GATE } from '../asks/decision-words.ts'
import { type MappedAgent, PING } from '../mappings/document.ts'
import { anchorFor, type Destination, laneOf, type NewPart, newParts } from '../outbox/parts.ts'
import { type Addressed, isFromAgent, parentOf } from './addressing.ts'
import { isOnRoster, usableSigner } from './channel-state.ts'
import { nextTurn } from './turns.ts'
import type { Verdict } from './verdict.ts'

/** Stands in for a public key in the table of notices, where the agent limit gets one for the whole channel. */
export const AGENT_LIMIT_NOTICE = 'agent limit'

/** Replies outrank refusals, which anyone can cause, for a signer's quota. */
const NOTICES_YIELD_MS = 3_600_000
const REFUSAL_TEXT = "I can't act on your messages here. Whoever runs this agent can tell you more."
const NO_DECISION_TEXT = 'That does not count: someone else has to decide this request.'
const KIND_OF_ANSWER = { approval: 'decision', gate: 'decision', handoff: 'report' }
const AGENT_LIMIT_TEXT =
  'Agents have reached their limit of requests in this channel. I will go on once a person asks for something.'

type NewInboxEvent = Omit<InboxEvent, 'receivedAt' | 'sealedHistory'> & {
  mappingId: string
  isPersonAdmitted: boolean
}

type NewRun = Omit<Destination, 'runId'> & {
  id: string
  mappingId: string
  mappingVersion: number
  workflow: string
  requester: string
}

export interface AdmissionRows {
  event: NewInboxEvent
  runs: NewRun[]
  /** Sent only if `noticeKey` has not had one lately. */
  notices: (NewPart & { noticeKey: string })[]
}

export function rowsFor(seal: Seal, mention: Addressed<VerifiedEvent>, verdict: Verdict): AdmissionRows {
  const { channel, event, source } = mention
  const { tenantId, appId, community, mappingId, version: mappingVersion } = channel
  const inboxId = newId()
  const { ask } = mention
  const anchor = anchorOf(event)
  const parentId = parentOf(event) ?? null
  const rootId = anchor?.root ?? event.id
  const admitted = verdict.state === 'admitted' ? verdict : null

  const turn = admitted ? nextTurn(mention) : new Date(Date.now() + NOTICES_YIELD_MS)

  const destination = ({ name, pubkey }: MappedAgent): Omit<Destination, 'runId'>[] => {
    const signerId = usableSigner(channel, pubkey)?.id
    const lane = laneOf(channel.id, rootId, name)
    return signerId
      ? [{ tenantId, appId, inboxId, channelId: channel.id, signerId, agent: name, lane, turn }]
      : []
  }
  const notices = ({ key: noticeKey, text, notify }: Notice): AdmissionRows['notices'] => {
    const [from] = mention.agents.filter(({ pubkey }) => isOnRoster(channel, pubkey)).flatMap(destination)
    // Nothing can reply to a reaction, so its notice goes beside the request.
    const anchor = ask?.anchor ?? anchorFor({ eventId: event.id, rootId }, channel.rules.replies)
    const parts = from
      ? newParts(seal, { ...from, runId: null }, { purpose: 'refusal', texts: [text], notify, anchor })
      : []
    return parts.map((part) => ({ ...part, noticeKey }))
  }

  return {
    event: {
      id: inboxId,
      tenantId,
      appId,
      community,
      mappingId,
      mappingVersion,
      source,
      rootId,
      channelId: channel.id,
      eventId: event.id,
      kind: ask ? KIND_OF_ANSWER[ask.kind] : event.kind === Kind.edit ? 'edit' : 'mention',
      author: event.pubkey,
      subject: channel.mapping.actor(event.pubkey)?.subject ?? null,
      stamp: event.created_at,
      parentId,
      state: verdict.state,
      reason: verdict.state === 'admitted' ? null : verdict.reason,
      refusedAgents:
        admitted && Object.keys(admitted.refusedAgents).length > 0 ? admitted.refusedAgents : null,
      sealedEvent: admitted && seal(JSON.stringify(event)),
      needsHistory: anchor !== null && (admitted?.agents.some(({ workflow }) => workflow !== PING) ?? false),
      isPersonAdmitted: admitted !== null && !isFromAgent(mention),
    },
    runs: (admitted?.agents ?? []).flatMap((agent) =>
      destination(agent).map((to) => ({
        ...to,
        mappingId,
        mappingVersion,
        id: newId(),
        workflow: agent.workflow,
        requester: event.pubkey,
      })),
    ),
    notices: noticeFor(mention, verdict).flatMap(notices),
  }
}

interface Notice {
  /** What it is rationed by. */
  key: string
  text: string
  notify: string[]
}

function noticeFor(mention: Addressed, verdict: Verdict): Notice[] {
  if (verdict.state === 'admitted') return []
  if (verdict.reason === 'agent_budget_spent')
    return [{ key: AGENT_LIMIT_NOTICE, text: AGENT_LIMIT_TEXT, notify: [] }]
  if (isFromAgent(mention)) return []
  const { pubkey } = mention.event
  const notify = [pubkey]
  if (verdict.reason === 'not_a_decision')
    return [
      {
        key: `${pubkey} hint`,
        text: `That decides nothing. ${mention.ask?.kind === 'gate' ? HOW_TO_DECIDE_GATE : HOW_TO_DECIDE}`,
        notify,
      },
    ]
  return verdict.state === 'denied'
    ? [{ key: pubkey, text: mention.ask ? NO_DECISION_TEXT : REFUSAL_TEXT, notify }]
    : []
}
