import {
  anchorOf,
  type ClaimedEvent,
  channelOf,
  type Filter,
  Kind,
  oldestFirst,
  type RelaySession,
  tagValues,
} from '@waggle/buzz'
import { verifyEvents } from '@waggle/buzz/verify-events'
import { groupBy } from '@waggle/core/collections'
import { prepared } from '@waggle/db/prepared'
import type { Worker } from '../worker.ts'

export interface ThreadMessage {
  id: string
  author: string
  stamp: number
  text: string
}

interface Waiting {
  id: string
  uuid: string
  eventId: string
  rootId: string
  parentId: string
  stamp: number
}

const MENTIONS_PER_REQUEST = 25
const MAX_REPLIES = 50
const MAX_CHARACTERS = 100_000

const selectWaiting = prepared<[channelIds: string[]], Waiting>(`
  SELECT i.id, c.uuid, i."eventId", i."rootId", i."parentId", i.stamp
  FROM "InboxEvent" i JOIN "Channel" c ON c.id = i."channelId"
  WHERE i."needsHistory" AND i."channelId" = ANY ($1) ORDER BY i.id LIMIT ${MENTIONS_PER_REQUEST}`)

const storeHistories = prepared<[ids: string[], sealed: string[]]>(`
  WITH filled AS (
    UPDATE "InboxEvent" i SET "needsHistory" = false, "sealedHistory" = h.sealed
    FROM unnest($1::uuid[], $2::text[]) h(id, sealed) WHERE i.id = h.id AND i."needsHistory" RETURNING i.id
  )
  UPDATE "Run" SET "availableAt" = now() WHERE "inboxId" IN (SELECT id FROM filled) AND state = 'queued'`)

/** Fetches the thread behind each waiting mention, and so releases its runs. Returns whether more may be waiting. */
export async function gatherHistory(
  worker: Worker,
  { http }: RelaySession,
  channelIds: string[],
): Promise<boolean> {
  const waiting = await selectWaiting(worker.db, channelIds)
  if (waiting.length === 0) return false

  const filters = waiting.flatMap(({ uuid, rootId, parentId, stamp }): Filter[] => [
    { kinds: [Kind.message], '#h': [uuid], ids: [rootId, parentId] },
    { kinds: [Kind.message], '#h': [uuid], '#e': [rootId], until: stamp, limit: MAX_REPLIES + 1 },
  ])
  const claimed = await http.query(filters)
  const channels = [...new Set(waiting.map(({ uuid }) => uuid))]
  const editFilter = { kinds: [Kind.edit], '#h': channels, '#e': [...new Set(claimed.map(({ id }) => id))] }
  const [edits, messages] = await Promise.all([
    claimed.length > 0 ? http.query([editFilter]).then(genuine) : [],
    genuine(claimed),
  ])

  const threads = groupBy(messages, (event) => `${channelOf(event)}/${anchorOf(event)?.root ?? event.id}`)
  const histories = waiting.map((mention) =>
    worker.seal(
      JSON.stringify(historyOf(mention, threads.get(`${mention.uuid}/${mention.rootId}`) ?? [], edits)),
    ),
  )
  await storeHistories(
    worker.db,
    waiting.map(({ id }) => id),
    histories,
  )
  worker.wakeRunner()
  return waiting.length === MENTIONS_PER_REQUEST
}

/** Each once, oldest first. */
async function genuine(events: ClaimedEvent[]): Promise<ClaimedEvent[]> {
  const verified = (await verifyEvents(events)).filter((event) => event !== null)
  return [...new Map(verified.map((event) => [event.id, event])).values()].sort(oldestFirst)
}

/** The root, then as many of the latest replies as fit, each as its author last edited it. */
function historyOf(
  { eventId, rootId, parentId, stamp }: Waiting,
  messages: ClaimedEvent[],
  edits: ClaimedEvent[],
): ThreadMessage[] {
  const thread = messages
    .filter(
      ({ id, created_at }) => id !== eventId && (created_at <= stamp || id === rootId || id === parentId),
    )
    .map(({ id, pubkey, created_at, content }) => {
      const edit = edits.findLast(
        (candidate) => candidate.pubkey === pubkey && tagValues(candidate, 'e').includes(id),
      )
      return { id, author: pubkey, stamp: created_at, text: edit?.content ?? content }
    })
  const root = thread.filter(({ id }) => id === rootId)
  const replies = thread.filter(({ id }) => id !== rootId)
  let room = MAX_CHARACTERS - (root[0]?.text.length ?? 0)
  const lastDropped = replies.findLastIndex(({ text }) => {
    room -= text.length
    return room < 0
  })
  return [...root, ...replies.slice(lastDropped + 1)]
}
