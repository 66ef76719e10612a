import type { Worker } from '@waggle/bridge'
import type { Observation } from '@waggle/db'
import { checkClaims } from './check-claims.ts'
import { recordClaim } from './ledger.ts'
import { reachableProjectId } from './reachable-project.ts'

const BATCH_SIZE = 50

/** Checks what outside agents have said into the ledger, then erases the text. Doing one twice changes nothing. */
export async function checkObservedReplies(worker: Worker): Promise<void> {
  const { db } = worker
  const unchecked = await db.prisma.observation.findMany({
    where: { sealedText: { not: null } },
    orderBy: { receivedAt: 'asc' },
    take: BATCH_SIZE,
  })
  for (const observation of unchecked) {
    const { channelId, eventId } = observation
    const text = textOf(worker, observation)
    if (text !== null) await checkIntoLedger(worker, observation, text)
    await db.prisma.observation.update({
      where: { channelId_eventId: { channelId, eventId } },
      data: { sealedText: null },
    })
  }
}

/** Null if it cannot be opened, which must not hold up the rest. */
function textOf({ keyring, log }: Worker, { sealedText, eventId }: Observation): string | null {
  try {
    return keyring.open('message', sealedText ?? '')
  } catch (error) {
    log.failure('a reply could not be checked', error, { event: eventId })
    return null
  }
}

async function checkIntoLedger(worker: Worker, observation: Observation, text: string): Promise<void> {
  const { db } = worker
  const { tenantId, projectId, channelId, eventId, author, subject, rootId } = observation
  const { roster } = await db.prisma.channel.findUniqueOrThrow({
    where: { id: channelId },
    select: { roster: true },
  })
  const checked = await checkClaims(db, await reachableProjectId(db, observation), text, [
    ...Object.keys(roster ?? {}),
    rootId,
  ])
  const reply = {
    tenantId,
    projectId,
    channelId,
    source: eventId,
    isHosted: false,
    answeredBy: subject ?? '',
    answeredByKey: author,
  }
  await recordClaim(db, { ...reply, ...(await askBehind(worker, observation)) }, checked)
}

/** The nearest ask in the thread: the message that it replies to, or else the thread's first, which may be our own handoff. */
async function askBehind(
  { db: { prisma } }: Worker,
  { channelId, parentId, rootId }: Observation,
): Promise<{ askEventId: string | null; asked: Record<string, string> }> {
  for (const eventId of parentId ? [parentId, rootId] : []) {
    const observed = await prisma.observation.findUnique({
      where: { channelId_eventId: { channelId, eventId } },
    })
    const asked = (observed?.asked ?? {}) as Record<string, string>
    if (Object.keys(asked).length > 0) return { askEventId: eventId, asked }
    const part = await prisma.outboxPart.findFirst({ where: { eventId, channelId }, select: { id: true } })
    const handoff = part && (await prisma.ask.findUnique({ where: { messageId: part.id } }))
    if (handoff?.delegateKey)
      return { askEventId: eventId, asked: { [handoff.delegateKey]: handoff.delegate ?? '' } }
  }
  return { askEventId: null, asked: {} }
}
