import { type MappingStatus, statement } from '@waggle/db'

export interface DuePart {
  id: string
  signerId: string
  agent: string
  purpose: string
  messageId: string
  part: number
  parts: number
  rootId: string | null
  parentId: string | null
  notify: string[]
  sealedText: string
  sealedEvent: string | null
  eventId: string | null
  attempts: number
  community: string
  channelUuid: string
  isChannelActive: boolean
  mappingId: string
  mappingVersion: number
  mappingStatus: MappingStatus
  mentionId: string
  mentionStamp: number
  retry: number
  /** The stamp of the part before it in its lane. */
  previousStamp: number | null
}

/** For each signer, the parts whose turn it is in their thread. The signer's lease is the claim, so nothing is written. */
export const selectDueParts = statement<[signerIds: string[], limits: number[], busyIds: string[]], DuePart>(`
  SELECT p.id, p."signerId", p.agent, p.purpose, p."messageId", p.part, p.parts, p."rootId", p."parentId", p.notify, p."sealedText",
    p."sealedEvent", p."eventId", p.attempts, c.community, c.uuid AS "channelUuid", c.active AS "isChannelActive",
    m.id AS "mappingId", m.version AS "mappingVersion", m.status AS "mappingStatus",
    i."eventId" AS "mentionId", i.stamp AS "mentionStamp",
    coalesce((SELECT retry FROM "Run" WHERE id = p."runId"), 0) AS retry,
    (SELECT stamp FROM "OutboxPart" WHERE lane = p.lane AND seq < p.seq ORDER BY seq DESC LIMIT 1) AS "previousStamp"
  FROM unnest($1::uuid[], $2::int[]) signer(id, room)
  CROSS JOIN LATERAL (
    SELECT * FROM "OutboxPart" p
    WHERE p."signerId" = signer.id AND p.state = 'pending' AND p."availableAt" <= now() AND p.id <> ALL ($3)
      AND NOT EXISTS (SELECT FROM "OutboxPart" e WHERE e.lane = p.lane AND e.state = 'pending' AND e.seq < p.seq OFFSET 0)
    ORDER BY p.turn, p.seq LIMIT signer.room
  ) p
  CROSS JOIN LATERAL (SELECT "eventId", stamp FROM "InboxEvent" WHERE id = p."inboxId" OFFSET 0) i
  JOIN "Channel" c ON c.id = p."channelId"
  JOIN "Mapping" m ON m.id = c."mappingId"
  ORDER BY p.turn, p.seq`)
