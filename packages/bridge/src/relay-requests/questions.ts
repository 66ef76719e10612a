import { type Actor, authorise, type Caller, SIGNER_PROVIDER } from '@waggle/access'
import type { AgentProfile, RelayFault, Tag } from '@waggle/buzz'
import { found, Refusal } from '@waggle/core/errors'
import { newId } from '@waggle/core/ids'
import { pollUntil } from '@waggle/core/loop'
import { nameSchema } from '@waggle/core/names'
import { notify } from '@waggle/db/notify'
import { z } from 'zod'
import { relayUrlSchema } from '../mappings/document.ts'
import { missingRoles } from '../processes.ts'
import { Queue } from '../worker.ts'

export interface SurveyedChannel {
  id: string
  name: string
  isPrivate: boolean
  isArchived: boolean
  members: { pubkey: string; role: string; displayName: string | null }[]
}

/** A community as one signer sees it. */
export interface Survey {
  enforcesMembership: boolean
  /** How far the relay's clock is ahead of the worker's. */
  clockOffsetSeconds: number
  /** Whether the signer's published record lets anyone mention it from Buzz Desktop. */
  respondsToAnyone: boolean
  /** Its own channels, and the open ones. */
  channels: SurveyedChannel[]
}

/** What the relay holds under an event id, without its text. */
export interface Sighting {
  isGenuine: boolean
  kind: number
  channelUuid: string | null
  author: string
  stamp: number
  mentionedKeys: string[]
  parentId: string | null
}

export type Seat = { pubkey: string; role: 'owner' | 'member' | 'bot' }

/** Those that write look first, so any can be asked twice. */
export type Question =
  | { kind: 'survey' }
  | { kind: 'locate'; eventId: string }
  | { kind: 'claimInvite'; sealedCode: string }
  | { kind: 'attest'; authTag: Tag; actor: Actor }
  | { kind: 'announce'; profile: Pick<AgentProfile, keyof AgentProfile> }
  | { kind: 'openChannel'; channelId: string; name: string; about: string }
  | { kind: 'seat'; channelId: string; seats: Seat[] }
  | { kind: 'readChannel'; channelId: string }
  | { kind: 'findMessage'; channelId: string; author: string; text: string }
  | { kind: 'catchUp' }

export interface Answers {
  survey: Survey
  locate: { sighting: Sighting | null }
  claimInvite: true
  attest: true
  announce: true
  openChannel: true
  seat: true
  readChannel: { channel: SurveyedChannel | null }
  findMessage: { eventId: string | null }
  catchUp: true
}

export type RelayAnswer<Answer> = { answer: Answer; fault: null } | { answer: null; fault: RelayFault }

export interface RelayAddress {
  credential: string
  relay: string
}

const PATIENCE_MS = 20_000

/** Has an intake worker ask the relay, since only it can open the signer. The caller has been authorised. */
export async function askRelay<Asked extends Question>(
  { db, tenantId }: Caller,
  { credential, relay }: RelayAddress,
  question: Asked,
): Promise<RelayAnswer<Answers[Asked['kind']]>> {
  const { prisma } = db
  const signer = await prisma.credential.findFirst({
    where: { tenantId, provider: SIGNER_PROVIDER, name: credential, revokedAt: null },
  })
  const credentialId = found(signer, 'signer').id
  if ((await missingRoles(db)).includes('intake'))
    throw new Refusal('unavailable', 'No intake worker is running to ask the relay. Start `waggle up`.')

  const id = newId()
  const expiresAt = new Date(Date.now() + PATIENCE_MS)
  await prisma.relayRequest.create({ data: { id, credentialId, relayUrl: relay, question, expiresAt } })
  try {
    await notify(db, Queue.relayRequests)
    const answered = await pollUntil(expiresAt, async () => {
      const row = await prisma.relayRequest.findUnique({
        where: { id },
        select: { answer: true, fault: true },
      })
      return row?.answer || row?.fault ? (row as unknown as RelayAnswer<Answers[Asked['kind']]>) : null
    })
    return answered ?? { answer: null, fault: 'unanswered' }
  } finally {
    await prisma.relayRequest.deleteMany({ where: { id } })
  }
}

export const surveyInput = z.strictObject({ credential: nameSchema, relay: relayUrlSchema })

export async function surveyCommunity(caller: Caller, address: RelayAddress): Promise<RelayAnswer<Survey>> {
  authorise(caller, 'mappings.manage')
  return askRelay(caller, address, { kind: 'survey' })
}
