import { hash } from 'node:crypto'
import { z } from 'zod'
import { HEX_64 } from './identifiers.ts'
import { verifySignature } from './signatures.js'

export type Tag = readonly string[]

export interface EventTemplate {
  readonly kind: number
  readonly created_at: number
  readonly tags: readonly Tag[]
  readonly content: string
}

/** Has the shape of a signed event. Who wrote it is still only a claim. */
export interface ClaimedEvent extends EventTemplate {
  readonly id: string
  readonly pubkey: string
  readonly sig: string
}

declare const verified: unique symbol

/** A frozen event whose id and signature hold. Only verifying and signing make one. */
export interface VerifiedEvent extends ClaimedEvent {
  readonly [verified]: true
}

export type Filter = {
  ids?: readonly string[]
  kinds?: readonly number[]
  authors?: readonly string[]
  since?: number
  until?: number
  before_id?: string
  limit?: number
} & { [tag: `#${string}`]: readonly string[] }

const eventSchema = z.object({
  id: z.string().regex(HEX_64),
  pubkey: z.string().regex(HEX_64),
  created_at: z.int().min(0).max(1e11),
  kind: z.int().min(0).max(65_535),
  tags: z.array(z.array(z.string())),
  content: z.string(),
  sig: z.string().regex(/^[0-9a-f]{128}$/),
})

export function parseEvent(input: unknown): ClaimedEvent | null {
  return eventSchema.safeParse(input).data ?? null
}

export function eventHash(pubkey: string, { created_at, kind, tags, content }: EventTemplate): Buffer {
  return hash('sha256', JSON.stringify([0, pubkey, created_at, kind, tags, content]), 'buffer')
}

/** Only then does its id stand for its author and all that it says. */
export const isIntact = (event: ClaimedEvent): boolean =>
  eventHash(event.pubkey, event).toString('hex') === event.id

export const isIdSigned = ({ id, pubkey, sig }: ClaimedEvent): boolean =>
  verifySignature(Buffer.from(id, 'hex'), pubkey, sig)

export function verifyEvent(input: unknown): VerifiedEvent | null {
  const event = parseEvent(input)
  return event && isIntact(event) && isIdSigned(event) ? freezeAsVerified(event) : null
}

export function freezeAsVerified(event: ClaimedEvent): VerifiedEvent {
  const tags = Object.freeze(event.tags.map((tag) => Object.freeze([...tag])))
  return Object.freeze({ ...event, tags }) as VerifiedEvent
}

export function tagValues(event: Pick<EventTemplate, 'tags'>, name: string): string[] {
  const values: string[] = []
  for (const tag of event.tags) if (tag[0] === name && tag[1] !== undefined) values.push(tag[1])
  return values
}

const USUAL_UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/

/** As the relay does, takes the first `h` tag that reads as a UUID in any of its spellings. */
export function channelOf(event: Pick<EventTemplate, 'tags'>): string | null {
  for (const value of tagValues(event, 'h')) {
    if (USUAL_UUID.test(value)) return value
    const digits = /^(?:urn:uuid:|\{)?(\w{8})-?(\w{4})-?(\w{4})-?(\w{4})-?(\w{12})\}?$/.exec(
      value.toLowerCase(),
    )
    if (digits && /^[0-9a-f]+$/.test(digits.slice(1).join(''))) return digits.slice(1).join('-')
  }
  return null
}

export function oldestFirst(a: ClaimedEvent, b: ClaimedEvent): number {
  return a.created_at - b.created_at
}
