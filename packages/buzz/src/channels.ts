import { Kind } from './constants.ts'
import { type ClaimedEvent, tagValues } from './events.ts'
import { HEX_64 } from './identifiers.ts'
import { isGenuine } from './known-signatures.ts'

export interface Roster {
  channelId: string
  stampedAt: number
  /** Channel role (owner, admin, member, guest or bot) by public key. */
  members: Record<string, string>
}

export interface ChannelInfo {
  channelId: string
  name: string
  isPrivate: boolean
  isArchived: boolean
}

/** Null unless the relay's own key signed it. */
export function readRoster(event: ClaimedEvent, relayKey: string): Roster | null {
  const channelId = relayStateFor(event, Kind.roster, relayKey)
  if (!channelId) return null
  const members = event.tags.flatMap(([name, pubkey = '', , role = 'member']) =>
    name === 'p' && HEX_64.test(pubkey) ? [[pubkey, /^[a-z]{1,16}$/.test(role) ? role : 'member']] : [],
  )
  return { channelId, stampedAt: event.created_at, members: Object.fromEntries(members) }
}

export function readChannelInfo(event: ClaimedEvent, relayKey: string): ChannelInfo | null {
  const channelId = relayStateFor(event, Kind.channelInfo, relayKey)
  if (!channelId) return null
  return {
    channelId,
    name: displayText(tagValues(event, 'name')[0] ?? ''),
    isPrivate: event.tags.some(([name]) => name === 'private'),
    isArchived: tagValues(event, 'archived').includes('true'),
  }
}

function relayStateFor(event: ClaimedEvent, kind: number, relayKey: string): string | undefined {
  const isTheRelays = event.kind === kind && event.pubkey === relayKey && isGenuine(event)
  return isTheRelays ? tagValues(event, 'd')[0] : undefined
}

/** A self-declared name, made safe to store and to show on one line. */
export function displayText(text: string): string {
  return text
    .slice(0, 128)
    .toWellFormed()
    .replace(/\p{Cc}/gu, ' ')
    .trim()
}
