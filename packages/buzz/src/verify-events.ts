import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { type ClaimedEvent, eventHash, freezeAsVerified, type VerifiedEvent, verifyEvent } from './events.ts'

/** Fewer than this are done sooner where they are. */
const WORTH_A_THREAD = 16

const oneAtATime = pLimit(1)
let thread: Worker | undefined

async function signaturesHold(events: ClaimedEvent[]): Promise<boolean[]> {
  thread ??= new Worker(new URL('./signature-thread.js', import.meta.url), { execArgv: [] })
  thread.postMessage(events.map(({ id, pubkey, sig }) => [id, pubkey, sig]))
  try {
    return (await once(thread, 'message'))[0]
  } catch (error) {
    thread = undefined
    throw error
  } finally {
    thread?.unref()
  }
}

/** `verifyEvent` for each. A large batch goes to a thread, so that replies are signed and sent meanwhile. */
export async function verifyEvents(events: ClaimedEvent[]): Promise<(VerifiedEvent | null)[]> {
  if (events.length < WORTH_A_THREAD) return events.map(verifyEvent)
  const isSigned = await oneAtATime(() => signaturesHold(events))
  return events.map((event, index) =>
    isSigned[index] && eventHash(event.pubkey, event).toString('hex') === event.id
      ? freezeAsVerified(event)
      : null,
  )
}
