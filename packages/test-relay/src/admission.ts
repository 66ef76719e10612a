import { attestedOwner, type ClaimedEvent, parseEvent, type Tag, verifyEvent } from '@waggle/buzz'
import { sha256Hex } from '@waggle/core/ids'
import type { Community } from './community.ts'
import type { Context } from './context.ts'
import { firstTag, Kind, Limit, parseJson, reject } from './protocol.ts'

export interface Identity {
  pubkey: string
  /** Whether an owner's attestation counted, which raises the message quota. */
  hasOwner: boolean
}

const isFresh = (community: Community, event: ClaimedEvent): boolean =>
  Math.abs(event.created_at - community.now()) <= Limit.authWindowSeconds

/** Null for a key that neither is a member nor has a member's attestation. */
export function admit(community: Community, proof: ClaimedEvent, authTag: Tag | undefined): Identity | null {
  const { pubkey } = proof
  const { requiresMembership } = community
  if (requiresMembership && community.account(pubkey).role) return { pubkey, hasOwner: false }
  const isInForce = community.dialect === 'present' || meetsTimeBounds(authTag?.[2] ?? '', proof.created_at)
  const owner = authTag && isInForce ? attestedOwner(authTag, pubkey) : null
  if (requiresMembership && !(owner && community.account(owner).role)) return null
  if (owner && !community.account(pubkey).owner) community.updateAccount(pubkey, { owner })
  return { pubkey, hasOwner: owner !== null }
}

function meetsTimeBounds(conditions: string, time: number): boolean {
  return [...conditions.matchAll(/created_at([<>])(\d+)/g)].every(([, sign, bound]) =>
    sign === '<' ? time < Number(bound) : time > Number(bound),
  )
}

/** NIP-42. */
export function authenticateSocket(
  community: Community,
  event: ClaimedEvent,
  expected: { url: string; challenge: string },
): Identity {
  const url = (firstTag(event, 'relay') ?? '').replace('//localhost', '//127.0.0.1').replace(/\/$/, '')
  const holds =
    event.kind === Kind.socketAuth &&
    url === expected.url &&
    firstTag(event, 'challenge') === expected.challenge &&
    isFresh(community, event) &&
    verifyEvent(event)
  if (!holds) reject('auth-required: verification failed')
  if (community.account(event.pubkey).isBanned) reject('blocked: you are banned from this community')
  const authTags = event.tags.filter(([name]) => name === 'auth')
  const authTag = authTags.length === 1 ? authTags[0] : undefined
  return admit(community, event, authTag) ?? reject('restricted: not a relay member')
}

/** NIP-98, but for the replay check, which comes after the quota. */
export function readHttpProof(
  { community, checksSignatures }: Context,
  header: string | undefined,
  request: { url: string; body: string },
): ClaimedEvent {
  const refuse = (problem: string): never =>
    reject(`NIP-98: NIP-98 HTTP Auth verification failed: ${problem}`, 401)
  const token = /^Nostr (.+)/.exec(header ?? '')?.[1] ?? reject('missing Nostr auth', 401)
  const proof =
    parseEvent(parseJson(Buffer.from(token, 'base64').toString())) ?? reject('invalid NIP-98 event JSON', 401)
  if (proof.kind !== Kind.httpAuth) refuse(`expected kind ${Kind.httpAuth}, got ${proof.kind}`)
  if (checksSignatures && !verifyEvent(proof)) refuse('invalid Schnorr signature')
  if (!isFresh(community, proof)) refuse(`event timestamp outside ±${Limit.authWindowSeconds}s window`)
  if (firstTag(proof, 'u') !== request.url) refuse('URL mismatch')
  if (firstTag(proof, 'method')?.toUpperCase() !== 'POST') refuse('method mismatch')
  const payload = firstTag(proof, 'payload')
  if (payload && payload !== sha256Hex(request.body)) refuse('payload tag SHA-256 mismatch')
  return proof
}
