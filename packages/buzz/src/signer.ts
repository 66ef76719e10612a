import { createHash, randomBytes } from 'node:crypto'
import { isPrivate, signSchnorr, xOnlyPointFromScalar } from 'tiny-secp256k1'
import { type EventTemplate, eventHash, freezeAsVerified, type Tag, type VerifiedEvent } from './events.ts'
import { decodeNip19, HEX_64 } from './identifiers.ts'
import { verifySignature } from './signatures.js'

/** Holds its key in a closure, so that logging or serialising a signer shows no secret. */
export interface Signer {
  readonly pubkey: string
  /** The owner's NIP-OA attestation, which admits the key to a closed relay. */
  readonly authTag: Tag | undefined
  sign(template: EventTemplate): VerifiedEvent
  /** Vouches, as its owner, for another key. */
  attest(agentPubkey: string, conditions?: string): Tag
}

export const generateSecretKey = (): string => randomBytes(32).toString('hex')

/** Hex or nsec in, hex out; null for anything else. */
export function parseSecretKey(text: string): string | null {
  const lowercase = text.trim().toLowerCase()
  const decoded = decodeNip19(lowercase)
  const hex = decoded?.type === 'nsec' ? Buffer.from(decoded.data).toString('hex') : lowercase
  return HEX_64.test(hex) && isPrivate(Buffer.from(hex, 'hex')) ? hex : null
}

export function createSigner(secretKeyHex: string = generateSecretKey(), authTag?: Tag): Signer {
  const secretKey = Buffer.from(secretKeyHex, 'hex')
  const pubkey = Buffer.from(xOnlyPointFromScalar(secretKey)).toString('hex')
  const signHash = (hash: Buffer): string =>
    Buffer.from(signSchnorr(hash, secretKey, randomBytes(32))).toString('hex')
  return {
    pubkey,
    authTag,
    sign(template) {
      const { kind, created_at, tags, content } = template
      const hash = eventHash(pubkey, template)
      const id = hash.toString('hex')
      return freezeAsVerified({ id, pubkey, created_at, kind, tags, content, sig: signHash(hash) })
    },
    attest: (agentPubkey, conditions = '') => [
      'auth',
      pubkey,
      conditions,
      signHash(attestationHash(agentPubkey, conditions)),
    ],
  }
}

const CONDITION = /^(kind=|created_at[<>])(0|[1-9]\d*)$/

/** The owner's public key if `tag` is a valid NIP-OA attestation of this agent, else null. */
export function attestedOwner(tag: Tag, agentPubkey: string): string | null {
  const [name, owner = '', conditions = '', sig = ''] = tag
  const isWellFormed =
    name === 'auth' &&
    tag.length === 4 &&
    HEX_64.test(owner) &&
    /^[0-9a-f]{128}$/.test(sig) &&
    owner !== agentPubkey &&
    (conditions === '' || conditions.split('&').every((clause) => CONDITION.test(clause)))
  return isWellFormed && verifySignature(attestationHash(agentPubkey, conditions), owner, sig) ? owner : null
}

function attestationHash(agentPubkey: string, conditions: string): Buffer {
  return createHash('sha256').update(`nostr:agent-auth:${agentPubkey}:${conditions}`).digest()
}
