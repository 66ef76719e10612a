import type { Seal } from '@waggle/access'
import type { Anchor } from '@waggle/buzz'
import { newId } from '@waggle/core/ids'

/** The tag that ties a published event to its mention: `[marker, mention id, retry, purpose, part, message id]`. */
export const REPLY_MARKER = 'waggle'

export type Purpose = 'reply' | 'refusal' | 'approval' | 'handoff' | 'report'

export interface Destination {
  tenantId: string
  appId: string
  inboxId: string
  runId: string | null
  channelId: string
  signerId: string
  agent: string
  lane: string
  turn: Date
}

export interface OutgoingMessage {
  purpose: Purpose
  /** Already split and made safe. */
  texts: string[]
  anchor: Anchor | null
  notify: string[]
}

export interface NewPart extends Destination {
  id: string
  purpose: Purpose
  messageId: string
  part: number
  parts: number
  rootId: string | null
  parentId: string | null
  notify: string[]
  sealedText: string
}

export const laneOf = (channelId: string, rootId: string, agent: string): string =>
  `${channelId.slice(-12)}/${rootId.slice(0, 24)}/${agent}`

export function anchorFor(
  mention: { eventId: string; rootId: string },
  replies: 'threaded' | 'flat',
): Anchor | null {
  return replies === 'flat' && mention.rootId === mention.eventId
    ? null
    : { root: mention.rootId, parent: mention.eventId }
}

export function newParts(
  seal: Seal,
  to: Destination,
  { purpose, texts, anchor, notify }: OutgoingMessage,
): NewPart[] {
  const { tenantId, appId, inboxId, runId, channelId, signerId, agent, lane, turn } = to
  const messageId = newId()
  return texts.map((text, index) => ({
    tenantId,
    appId,
    inboxId,
    runId,
    channelId,
    signerId,
    agent,
    lane,
    turn,
    purpose,
    messageId,
    id: index === 0 ? messageId : newId(),
    part: index + 1,
    parts: texts.length,
    rootId: anchor?.root ?? null,
    parentId: anchor?.parent ?? null,
    notify: index === 0 ? notify : [],
    sealedText: seal(text),
  }))
}

const COLUMNS = `id, "tenantId", "appId", "inboxId", "runId", "channelId", "signerId", agent, lane, turn, purpose,
  "messageId", part, parts, "rootId", "parentId", notify, "sealedText"`

/** SQL that stores, in order, those of the `NewPart`s in a JSON parameter that meet a condition on `p`. */
export const insertParts = (parameter: string, condition: string): string => `
  INSERT INTO "OutboxPart" (${COLUMNS})
  SELECT ${COLUMNS} FROM json_populate_recordset(NULL::"OutboxPart", ${parameter}::json) WITH ORDINALITY p
  WHERE ${condition} ORDER BY p.ordinality
  RETURNING "signerId"`

/** SQL for the processes to wake, given the name of a query that returns `signerId`s. */
export const publishersOf = (query: string): string =>
  `ARRAY(SELECT DISTINCT "leaseOwner"::text FROM "Signer" WHERE id IN (SELECT "signerId" FROM ${query}) AND "leaseOwner" IS NOT NULL)`
