import { setTimeout as sleep } from 'node:timers/promises'
import { attestSigner } from '@waggle/access'
import {
  anchorOf,
  asRelayError,
  type ClaimedEvent,
  channelIdSchema,
  channelOf,
  displayNameOf,
  type Filter,
  Kind,
  type RelayInfo,
  type RelaySession,
  readChannelInfo,
  readRoster,
  respondsToAnyone,
  verifyEvent,
} from '@waggle/buzz'
import { chunk } from '@waggle/core/collections'
import { statement } from '@waggle/db'
import { mentionedKeys } from '../admission/addressing.ts'
import { startCatchingUp } from '../restore/catch-up.ts'
import type { RelayWorker } from '../worker.ts'
import type { Answers, Question, Survey, SurveyedChannel } from './questions.ts'
import { findMessage, openChannel, publishProfile, seat } from './set-up.ts'

interface Request {
  id: string
  tenantId: string
  credentialId: string
  name: string
  revision: number
  sealed: string | null
  relayUrl: string
  question: Question
}

const claimRequests = statement<[processId: string], Request>(`
  UPDATE "RelayRequest" r SET "leaseOwner" = $1 FROM "Credential" c
  WHERE r."leaseOwner" IS NULL AND c.id = r."credentialId" AND c.sealed IS NOT NULL
  RETURNING r.id, c."tenantId"::text, r."credentialId", c.name, c.revision, c.sealed, r."relayUrl", r.question`)

const storeAnswer = statement<[id: string, answer: string | null, fault: string | null]>(
  'UPDATE "RelayRequest" SET answer = $2, fault = $3 WHERE id = $1',
)

/** Starts on whatever has been asked, and does not wait for the relay. */
export async function answerRelayRequests(worker: RelayWorker): Promise<void> {
  for (const request of await claimRequests(worker.db, worker.processId)) {
    answer(worker, request).catch((error: unknown) => worker.log.failure('a relay request failed', error))
  }
}

async function answer(worker: RelayWorker, request: Request): Promise<void> {
  const { id } = request
  const borrowed = worker.sessions.borrow(request)
  if (!borrowed) return void (await storeAnswer(worker.db, id, null, 'signer_unreadable'))
  const { session, release } = borrowed
  try {
    const result = (await carryOut(worker, session, request)) ?? true
    await storeAnswer(worker.db, id, JSON.stringify(result), null)
  } catch (error) {
    await storeAnswer(worker.db, id, null, asRelayError(error).fault)
  } finally {
    release()
  }
}

async function carryOut(worker: RelayWorker, session: RelaySession, request: Request): Promise<unknown> {
  const { db, settings, keyring } = worker
  const { question, tenantId } = request
  if (question.kind === 'catchUp') return startCatchingUp(worker, tenantId)
  // These two are for a key that the relay does not let connect yet.
  if (question.kind === 'claimInvite')
    return session.http.claimInvite(keyring.open('signer', question.sealedCode))
  if (question.kind === 'attest') {
    const asker = { db, settings, tenantId, appId: null, actor: question.actor }
    return attestSigner(asker, keyring, request, question.authTag)
  }

  while (!session.info && !session.failure) await sleep(10)
  if (!session.info) throw session.failure
  const { relayKey } = session.info
  switch (question.kind) {
    case 'survey':
      return survey(session, session.info)
    case 'locate':
      return locate(session, question.eventId)
    case 'announce':
      return publishProfile(session, question.profile)
    case 'openChannel':
      return openChannel(session, relayKey, question)
    case 'seat':
      return seat(session, relayKey, question)
    case 'readChannel':
      return { channel: (await readChannels(session, relayKey, { '#d': [question.channelId] }))[0] ?? null }
    case 'findMessage':
      return findMessage(session, question)
  }
}

async function survey(session: RelaySession, { relayKey, enforcesMembership }: RelayInfo): Promise<Survey> {
  const { http, signer, clock } = session
  const [channels, [agentRecord]] = await Promise.all([
    readChannels(session, relayKey),
    http.query([{ kinds: [Kind.agentRecord], authors: [signer.pubkey] }]),
  ])
  return {
    enforcesMembership,
    clockOffsetSeconds: clock.offsetSeconds,
    respondsToAnyone: respondsToAnyone(agentRecord),
    channels,
  }
}

async function readChannels(
  { http }: RelaySession,
  relayKey: string,
  only: Filter = {},
): Promise<SurveyedChannel[]> {
  const states = await http.queryAll({ kinds: [Kind.channelInfo, Kind.roster], authors: [relayKey], ...only })
  const rosters = new Map(
    states.flatMap((event) => readRoster(event, relayKey) ?? []).map((roster) => [roster.channelId, roster]),
  )
  const profiles = new Map<string, ClaimedEvent>()
  const everyone = new Set([...rosters.values()].flatMap(({ members }) => Object.keys(members)))
  for (const authors of chunk([...everyone], 500)) {
    for (const profile of await http.query([{ kinds: [Kind.profile], authors }]))
      profiles.set(profile.pubkey, profile)
  }
  return states
    .flatMap((event) => readChannelInfo(event, relayKey) ?? [])
    .filter(({ channelId }) => channelIdSchema.safeParse(channelId).success)
    .map(({ channelId: id, ...info }) => ({
      id,
      ...info,
      members: Object.entries(rosters.get(id)?.members ?? {}).map(([pubkey, role]) => ({
        pubkey,
        role,
        displayName: displayNameOf(profiles.get(pubkey)),
      })),
    }))
    .sort((a, b) => a.name.localeCompare(b.name))
}

async function locate({ http }: RelaySession, eventId: string): Promise<Answers['locate']> {
  const event = (await http.query([{ ids: [eventId] }])).find(({ id }) => id === eventId)
  if (!event) return { sighting: null }
  return {
    sighting: {
      isGenuine: verifyEvent(event) !== null,
      kind: event.kind,
      channelUuid: channelOf(event),
      author: event.pubkey,
      stamp: event.created_at,
      mentionedKeys: mentionedKeys(event),
      parentId: anchorOf(event)?.parent ?? null,
    },
  }
}
