import { randomUUID } from 'node:crypto'
import {
  channelOf,
  createSigner,
  generateSecretKey,
  Kind,
  placementTags,
  type Tag,
  type VerifiedEvent,
} from '@waggle/buzz'
import { questionLabel } from './questions.ts'

/** The same person, agent and channels are in every community, so that any of them can take any message. */
export const PERSON = createSigner()
export const AGENT_SECRET = generateSecretKey()
export const AGENT_KEY = createSigner(AGENT_SECRET).pubkey
export const CHANNEL_IDS: readonly string[] = Array.from({ length: 50 }, () => randomUUID())

const MESSAGE_LENGTH = 280
let signedCount = 0

/** A top-level message, in each channel by turns. With no `agentKey` it mentions nobody. */
export function signMessage(agentKey?: string, channelIds = CHANNEL_IDS): VerifiedEvent {
  return sign([['h', channelIds[signedCount % channelIds.length] as string]], agentKey)
}

export const signReply = (root: VerifiedEvent, agentKey?: string): VerifiedEvent =>
  sign([...placementTags(channelOf(root) ?? '', { root: root.id, parent: root.id })], agentKey)

function sign(tags: Tag[], agentKey: string | undefined): VerifiedEvent {
  const number = signedCount++
  if (agentKey) tags.push(['p', agentKey])
  const opening = agentKey ? `@assistant ${questionLabel(number)}` : `Note ${number}:`
  const content = opening.padEnd(MESSAGE_LENGTH, ' what do we know about this?')
  return PERSON.sign({ kind: Kind.message, tags, content, created_at: Math.floor(Date.now() / 1000) })
}

export const signMentions = (
  count: number,
  channelIds = CHANNEL_IDS,
  agentKey = AGENT_KEY,
): VerifiedEvent[] => Array.from({ length: count }, () => signMessage(agentKey, channelIds))
