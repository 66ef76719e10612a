import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import { type ClaimedEvent, eventHash, freezeAsVerified, type VerifiedEvent } from './events.ts'
import { verifySignature } from './signatures.js'

/** Fewer than this are done sooner where they are. */
const WORTH_A_THREAD = 16

/** Signatures by event id. A thread's messages come round again with each follow-up. */
const knownToHold = new LRUCache<string, string>({ max: 10_000 })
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
  const genuine = new Set(
    events.filter((event) => eventHash(event.pubkey, event).toString('hex') === event.id),
  )
  const unknown = [...genuine].filter(({ id, sig }) => knownToHold.get(id) !== sig)
  const holds =
    unknown.length < WORTH_A_THREAD
      ? unknown.map(({ id, pubkey, sig }) => verifySignature(Buffer.from(id, 'hex'), pubkey, sig))
      : await oneAtATime(() => verifyOnThread(unknown))
  for (const [index, event] of unknown.entries()) {
    if (holds[index]) knownToHold.set(event.id, event.sig)
    else genuine.delete(event)
  }
  return events.map((event) => (genuine.has(event) ? freezeAsVerified(event) : null))
}
