import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { type ClaimedEvent, freezeAsVerified, isIntact, type VerifiedEvent } from './events.ts'
import { isGenuine, isKnown, remember } from './known-signatures.ts'

/** Fewer than this are done sooner where they are. */
const WORTH_A_THREAD = 16

const oneAtATime = pLimit(1)
let thread: Worker | undefined

async function verifyOnThread(events: ClaimedEvent[]): Promise<boolean[]> {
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
  const unknown = events.filter((event) => !isKnown(event))
  const verdicts = new Map<ClaimedEvent, boolean>()
  if (unknown.length >= WORTH_A_THREAD) {
    const isSigned = await oneAtATime(() => verifyOnThread(unknown))
    for (const [index, event] of unknown.entries()) {
      const holds = isSigned[index] === true && isIntact(event)
      verdicts.set(event, holds)
      if (holds) remember(event)
    }
  }
  return events.map((event) => ((verdicts.get(event) ?? isGenuine(event)) ? freezeAsVerified(event) : null))
}
