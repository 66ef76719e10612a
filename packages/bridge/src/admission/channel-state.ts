import { type Database, statement } from '@waggle/db'
import { type ChannelRules, type MappingView, mappingView } from '../mappings/view.ts'
import type { SignerAddress } from '../sessions.ts'

export interface ChannelSigner extends SignerAddress {
  id: string
  pubkey: string
}

interface ChannelRow {
  id: string
  tenantId: string
  appId: string
  community: string
  uuid: string
  mappingId: string
  version: number
  mappedAt: Record<string, number>
  newKeys: string[]
  formerKeys: string[]
  cursor: number | null
  forgottenUntil: number
  roster: Record<string, string> | null
  relayKey: string | null
  signers: ChannelSigner[]
}

/** An active channel under one mapping version: all that admission knows besides the event. */
export interface ChannelState extends ChannelRow {
  mapping: MappingView
  rules: ChannelRules
}

const selectChannels = statement<[ids: string[]], ChannelRow>(`
  SELECT c.id, c."tenantId", c."appId", c.community, c.uuid, c."mappingId", m.version, c."mappedAt", c."newKeys", c."formerKeys",
    c.cursor, c."forgottenUntil", c.roster, c."relayKey",
    (SELECT jsonb_agg(jsonb_build_object('id', s.id, 'pubkey', s.pubkey, 'relayUrl', s."relayUrl",
       'credentialId', k.id, 'revision', k.revision, 'sealed', k.sealed))
     FROM "Signer" s JOIN "Credential" k ON k.id = s."credentialId"
     WHERE s."tenantId" = c."tenantId" AND s.community = c.community) AS signers
  FROM "Channel" c JOIN "Mapping" m ON m.id = c."mappingId"
  WHERE c.id = ANY ($1) AND c.active`)

export async function loadChannels(db: Database, ids: string[]): Promise<ChannelState[]> {
  const channels: ChannelState[] = []
  for (const row of await selectChannels(db, ids)) {
    const mapping = await mappingView(db.prisma, row.mappingId, row.version)
    const rules = mapping.channel(row.uuid)
    if (rules) channels.push({ ...row, mapping, rules })
  }
  return channels
}

/** The signer behind an agent's key, unless it has been revoked. */
export function usableSigner(channel: ChannelState, pubkey: string): ChannelSigner | undefined {
  return channel.signers.find((signer) => signer.pubkey === pubkey && signer.sealed !== null)
}

export const isOnRoster = (channel: ChannelState, pubkey: string): boolean =>
  channel.roster?.[pubkey] !== undefined
