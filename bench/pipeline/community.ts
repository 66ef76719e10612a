import { getRequestListener } from '@hono/node-server'
import { type ClaimedEvent, Kind, type VerifiedEvent, verifyEvent } from '@waggle/buzz'
import { type QuotaSetting, startTestRelay, type TestRelay } from '@waggle/test-relay'
import type { Defer } from '../scope.ts'
import { AGENT_KEY, CHANNEL_IDS, PERSON } from './cast.ts'
import { Tally } from './tally.ts'

// Swaps in Hono's light `Response` for this process. The relay leaves that to its host, and answers faster with it.
getRequestListener(() => new Response())

/** A stand-in relay with the cast in it, which notes when it accepts each mention and each reply. */
export class Community {
  readonly #tallies = new Set<Tally>()
  #afterReply = (): void => {}
  readonly #replies: ClaimedEvent[] = []

  static async open(defer: Defer, quotas: QuotaSetting): Promise<Community> {
    const relay = await startTestRelay({ quotas, checksSignatures: false })
    defer(() => relay.close())
    for (const [index, id] of CHANNEL_IDS.entries()) {
      relay.createChannel(PERSON, { id, name: `channel-${index}` })
      relay.addMember(id, AGENT_KEY, 'bot')
    }
    // buzz-acp waits half a second on each mention from someone with no profile.
    relay.submit(PERSON, { kind: Kind.profile, content: JSON.stringify({ display_name: 'Person' }) })
    // buzz-acp cannot be told not to react. Refused, its reactions at least need no deleting.
    relay.faults.refuseEvents(({ kind }) => (kind === Kind.reaction ? 'restricted: no reactions' : null))
    return new Community(relay)
  }

  private constructor(readonly relay: TestRelay) {
    // Ahead of every socket's listener, so that the time is taken before the reply is sent on.
    relay.on('live', (event) => {
      if (event.kind !== Kind.message || event.pubkey === PERSON.pubkey) return
      const at = performance.now()
      this.#replies.push(event)
      for (const tally of this.#tallies) tally.addReply(event, at)
      this.#afterReply()
    })
  }

  ask(mentions: readonly VerifiedEvent[], tally = new Tally()): Tally {
    this.#tallies.add(tally)
    for (const mention of mentions) {
      tally.addMention(mention, performance.now())
      this.relay.accept(mention)
    }
    return tally
  }

  /** Whether that many mentions were answered in time. For one caller at a time. */
  answers(tally: Tally, withinSeconds: number, count = tally.asked): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, withinSeconds * 1000, false)
      this.#afterReply = () => {
        if (tally.latencies.length < count) return
        clearTimeout(timer)
        resolve(true)
      }
      this.#afterReply()
    })
  }

  /** Stops counting, so that later replies cost the relay no more than earlier ones. */
  forget(tally: Tally): void {
    this.#tallies.delete(tally)
  }

  /** The check that the relay left out while the clock ran. */
  verifyReplies(): void {
    const forged = this.#replies.filter((reply) => !verifyEvent(reply))
    if (forged.length > 0) throw new Error(`${forged.length} replies have a wrong id or signature.`)
  }
}
