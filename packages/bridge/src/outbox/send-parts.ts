import { setImmediate } from 'node:timers/promises'
import type { ClaimedEvent, RelaySession } from '@waggle/buzz'
import { chunk } from '@waggle/core/collections'
import { mappingView } from '../mappings/view.ts'
import type { Worker } from '../worker.ts'
import { type DeliveryResult, deliver, spendAttempt } from './deliver.ts'
import type { DuePart } from './due-parts.ts'
import type { InFlight } from './in-flight.ts'
import type { LeasedSigner } from './leased-signer.ts'
import { type SignedPart, signPart, storeSigned } from './sign-parts.ts'

const SIGNED_AT_ONCE = 50

export interface PickedPart {
  part: DuePart
  signer: LeasedSigner
  /** Whether its signer was connected when it was picked. */
  maySend: boolean
}

type Signed = SignedPart & { session: RelaySession }

/** Signs, stores and sends, in slices, so that the database stores one while the next is being signed. */
export async function sendParts(worker: Worker, inFlight: InFlight, picked: PickedPart[]): Promise<void> {
  async function storeAndSend(signed: Signed[]): Promise<void> {
    for (const { session, part, event } of await storeSigned(worker, signed))
      inFlight.add(part, event.id, deliver(session, part, event))
  }

  let sending: Promise<void> | undefined
  for (const slice of chunk(picked, SIGNED_AT_ONCE)) {
    const sign = (): Promise<Signed[]> => signAll(worker, inFlight, slice)
    const [signed] = await Promise.all([sending ? setImmediate().then(sign) : sign(), sending])
    sending = storeAndSend(signed)
  }
  await sending
}

/** Parts that need no new signature are dealt with at once. */
async function signAll(worker: Worker, inFlight: InFlight, picked: PickedPart[]): Promise<Signed[]> {
  const signed: Signed[] = []
  for (const { part, signer, maySend } of picked) {
    const obstacle = await obstacleTo(worker, part, signer)
    if (obstacle) inFlight.add(part, part.eventId, obstacle)
    const { session } = signer
    if (obstacle || !session || !maySend || signer.isReleased) continue
    try {
      if (part.sealedEvent) {
        const event: ClaimedEvent = JSON.parse(worker.keyring.open('message', part.sealedEvent))
        inFlight.add(part, event.id, deliver(session, part, event))
      } else signed.push({ ...signPart(worker, session, part), session })
    } catch (error) {
      if (part.attempts === 0) worker.log.failure('a part could not be prepared', error, { part: part.id })
      // Such as text sealed to a key that this host lacks. The rest of the batch, of any tenant, still goes.
      inFlight.add(part, part.eventId, spendAttempt(part, 'internal_error', error))
    }
  }
  return signed
}

/** The mapping is asked again at the last moment: nothing is signed for an agent that has left it. */
async function obstacleTo(
  { db }: Worker,
  part: DuePart,
  { lease, session }: LeasedSigner,
): Promise<DeliveryResult | null> {
  if (part.mappingStatus !== 'active')
    return { kind: 'undeliverable', reason: `mapping_${part.mappingStatus}` }
  if (!part.isChannelActive) return { kind: 'undeliverable', reason: 'channel_unmapped' }
  const mapping = await mappingView(db.prisma, part.mappingId, part.mappingVersion)
  const agent = mapping.agentIn(part.channelUuid, part.agent)
  if (!agent) return { kind: 'undeliverable', reason: 'agent_unmapped' }
  // What the old key has signed may be out already, so the old key sees it through.
  if (agent.pubkey !== lease.pubkey && !part.eventId) return { kind: 'other_signer', pubkey: agent.pubkey }
  if (!session) return { kind: 'undeliverable', reason: 'signer_revoked' }
  const fault = session.failure?.fault
  const isShutOutForGood = !lease.active && (fault === 'not_relay_member' || fault === 'banned')
  return isShutOutForGood ? { kind: 'undeliverable', reason: fault } : null
}
