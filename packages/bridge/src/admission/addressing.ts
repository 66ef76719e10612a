import { type Anchor, anchorOf, type ClaimedEvent, channelOf, HEX_64, Kind, tagValues } from '@waggle/buzz'
import type { Ask, Database } from '@waggle/db'
import { prepared } from '@waggle/db/prepared'
import { readDecision } from '../asks/decision-words.ts'
import type { MappedAgent } from '../mappings/document.ts'
import { REPLY_MARKER } from '../outbox/parts.ts'
import type { ChannelState } from './channel-state.ts'

export interface Arrival<Event extends ClaimedEvent = ClaimedEvent> {
  channel: ChannelState
  event: Event
  source: 'live' | 'catch_up' | 'http'
}

export interface Addressed<Event extends ClaimedEvent = ClaimedEvent> extends Arrival<Event> {
  /** Empty when it addresses only a key that is no longer an agent here. */
  agents: MappedAgent[]
  /** Set when it answers an approval request or a handoff, and so is no mention. */
  ask?: AskedMessage | undefined
}

export type AskedMessage = Pick<
  Ask,
  'id' | 'runId' | 'kind' | 'rights' | 'barredKey' | 'delegateKey' | 'delegateRunId'
> & {
  /** Where a reply to the request itself hangs. */
  anchor: Anchor
}

export function mentionedKeys(event: ClaimedEvent): string[] {
  return tagValues(event, 'p')
    .map((key) => key.toLowerCase())
    .filter((key) => HEX_64.test(key))
}

/** Any sign that the author is an agent counts, since that can only take away: refusals, follow-ups, being notified. */
export function isFromAgent({ channel, event }: Arrival): boolean {
  return (
    channel.mapping.actor(event.pubkey)?.kind === 'agent' ||
    channel.roster?.[event.pubkey] === 'bot' ||
    event.pubkey === channel.relayKey ||
    bearsOurKey({ channel, event }) ||
    event.tags.some(([name]) => name === 'auth' || name === REPLY_MARKER)
  )
}

function bearsOurKey({ channel, event }: Pick<Arrival, 'channel' | 'event'>): boolean {
  return channel.signers.some(({ pubkey }) => pubkey === event.pubkey)
}

function taggedKeys({ channel, event }: Arrival): string[] {
  const isOurs = (key: string): boolean =>
    channel.formerKeys.includes(key) || channel.rules.agents.some(({ pubkey }) => pubkey === key)
  return mentionedKeys(event).filter((key) => key !== event.pubkey && isOurs(key))
}

/** The message that an event replies or reacts to. The relay takes a reaction's last `e` tag. */
export function parentOf(event: ClaimedEvent): string | undefined {
  if (event.kind === Kind.message) return anchorOf(event)?.parent
  return tagValues(event, 'e').findLast((id) => HEX_64.test(id))
}

/** False for the bulk of a channel's traffic, which is then dropped unverified. */
export function mayConcernUs(arrival: Arrival): boolean {
  const { event } = arrival
  if (event.kind === Kind.reaction) return readDecision(event, '') !== null
  if (event.kind !== Kind.message && event.kind !== Kind.edit) return false
  return (
    taggedKeys(arrival).length > 0 || anchorOf(event) !== null || bearsOurKey(arrival) || isObserved(arrival)
  )
}

export function isOutsideAgent({ mapping, rules }: ChannelState, pubkey: string): boolean {
  const actor = mapping.actor(pubkey)
  return actor?.kind === 'agent' && rules.memberBySubject.has(actor.subject)
}

/** In a project's channel, what members ask of outside agents and what those agents say goes into the ledger of claims. */
function isObserved({ channel, event }: Arrival): boolean {
  if (!channel.rules.project || event.kind !== Kind.message || !channel.mapping.actor(event.pubkey))
    return false
  return [event.pubkey, ...mentionedKeys(event)].some((key) => isOutsideAgent(channel, key))
}

interface SentPart {
  eventId: string
  channelId: string
  channelUuid: string
  agent: string
  ask: AskedMessage | null
}

const selectSent = prepared<[eventIds: string[]], SentPart>(`
  SELECT p."eventId", p."channelId", (SELECT uuid FROM "Channel" WHERE id = p."channelId") AS "channelUuid", p.agent,
    (SELECT to_jsonb(a) || jsonb_build_object('anchor', jsonb_build_object('root', coalesce(p."rootId", p."eventId"), 'parent', p."eventId"))
     FROM "Ask" a WHERE a."messageId" = p.id) AS ask
  FROM "OutboxPart" p WHERE p."eventId" = ANY ($1::text[])`)

async function sentParts(
  db: Database,
  ids: (string | undefined)[],
): Promise<Map<string | undefined, SentPart>> {
  const wanted = ids.filter((id) => id !== undefined)
  return new Map((wanted.length > 0 ? await selectSent(db, wanted) : []).map((part) => [part.eventId, part]))
}

/** Tells each event's channel. A reaction names none: it is in its target's, and matters only if that is ours. */
export async function channelFinder(
  db: Database,
  events: ClaimedEvent[],
): Promise<(event: ClaimedEvent) => string | null> {
  const targets = await sentParts(db, events.filter(({ kind }) => kind === Kind.reaction).map(parentOf))
  return (event) =>
    event.kind === Kind.reaction ? (targets.get(parentOf(event))?.channelUuid ?? null) : channelOf(event)
}

export interface Sorted<Item extends Arrival> {
  addressed: (Item & Addressed)[]
  /** Bearing one of our keys, but not sent from this store. */
  foreign: Item[]
  observed: Item[]
}

/** Classifies each event once: a decision, a report, a mention, or none of ours. A top-level mention needs no query. */
export async function sortArrivals<Item extends Arrival>(
  db: Database,
  arrivals: Item[],
): Promise<Sorted<Item>> {
  const related = (arrival: Arrival): (string | undefined)[] =>
    bearsOurKey(arrival) ? [arrival.event.id] : [parentOf(arrival.event), anchorOf(arrival.event)?.root]
  const sent = await sentParts(db, arrivals.flatMap(related))
  const sorted: Sorted<Item> = { addressed: [], foreign: [], observed: arrivals.filter(isObserved) }
  for (const arrival of arrivals) {
    if (bearsOurKey(arrival)) {
      if (sent.has(arrival.event.id)) continue
      sorted.foreign.push(arrival)
    }
    const address = addressOf(arrival, (id) =>
      sent.get(id)?.channelId === arrival.channel.id ? sent.get(id) : undefined,
    )
    if (address) sorted.addressed.push({ ...arrival, ...address })
  }
  return sorted
}

function addressOf(
  arrival: Arrival,
  ours: (id?: string) => SentPart | undefined,
): Pick<Addressed, 'agents' | 'ask'> | null {
  const { channel, event } = arrival
  const keys = taggedKeys(arrival)
  const tagged = channel.rules.agents.filter(({ pubkey }) => keys.includes(pubkey))
  if (event.kind === Kind.edit) return keys.length > 0 ? { agents: tagged } : null

  const parent = ours(parentOf(event))
  const authorOf = (part?: SentPart): MappedAgent[] =>
    channel.rules.agents.filter(({ name }) => name === part?.agent)
  if (parent?.ask && parent.ask.kind !== 'handoff') return { agents: authorOf(parent), ask: parent.ask }
  if (event.kind === Kind.reaction) return null

  if (isFromAgent(arrival)) {
    const root = ours(anchorOf(event)?.root)
    const isReport =
      root?.ask?.kind === 'handoff' &&
      !root.ask.delegateRunId &&
      tagged.every(({ name }) => name === root.agent)
    if (isReport) return { agents: authorOf(root), ask: root.ask ?? undefined }
    return keys.length > 0 ? { agents: tagged } : null
  }
  // A person's direct reply addresses whichever agent wrote the message.
  return keys.length > 0 || parent ? { agents: [...new Set([...tagged, ...authorOf(parent)])] } : null
}
