import type { MappingStatus } from '@waggle/db'
import { prepared } from '@waggle/db/prepared'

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
export const selectDueParts = prepared<[signerIds: string[], limits: number[], busyIds: string[]], DuePart>(`
  SELECT p.id, p."signerId", p.agent, p.purpose, p."messageId", p.part, p.parts, p."rootId", p."parentId", p.notify, p."sealedText",
    p."sealedEvent", p."eventId", p.attempts, c.community, c.uuid AS "channelUuid", c.active AS "isChannelActive",
    m.id AS "mappingId", m.version AS "mappingVersion", m.status AS "mappingStatus",
    i."eventId" AS "mentionId", i.stamp AS "mentionStamp",
    coalesce((SELECT retry FROM "Run" WHERE id = p."runId"), 0) AS retry,
    (SELECT stamp FROM "OutboxPart" WHERE lane = p.lane AND seq < p.seq ORDER BY seq DESC LIMIT 1) AS "previousStamp"
  FROM unnest($1::uuid[], $2::int[]) signer(id, room)
  CROSS JOIN LATERAL (
    SELECT * FROM "OutboxPart" p
    WHERE p."signerId" = signer.id AND p.state = 'pending' AND p."availableAt" <= now()
      AND p.id NOT IN (SELECT unnest($3::uuid[]))
      AND NOT EXISTS (SELECT FROM "OutboxPart" e WHERE e.lane = p.lane AND e.state = 'pending' AND e.seq < p.seq OFFSET 0)
    ORDER BY p.turn, p.seq LIMIT signer.room
  ) p
  CROSS JOIN LATERAL (SELECT "eventId", stamp FROM "InboxEvent" WHERE id = p."inboxId" OFFSET 0) i
  CROSS JOIN LATERAL (SELECT * FROM "Channel" WHERE id = p."channelId" OFFSET 0) c
  CROSS JOIN LATERAL (SELECT * FROM "Mapping" WHERE id = c."mappingId" OFFSET 0) m
  ORDER BY p.turn, p.seq`)
