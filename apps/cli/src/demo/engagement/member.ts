import { EventEmitter, once } from 'node:events'
import { REPLY_MARKER } from '@waggle/bridge'
import { anchorOf, type ClaimedEvent, Kind, placementTags, type RelaySession } from '@waggle/buzz'

/** A person in one Buzz channel, acting with their own key. What they have said before they do not say again. */
export class Member {
  readonly #heard = new Map<string, ClaimedEvent>()
  readonly #arrivals = new EventEmitter()
  readonly #hasCaughtUp: Promise<unknown>

  constructor(
    private readonly session: RelaySession,
    private readonly channelId: string,
    private readonly signal: AbortSignal,
  ) {
    this.#hasCaughtUp = once(this.#arrivals, 'live', { signal }).catch(() => {})
    session.watch([{ kinds: [Kind.message], '#h': [channelId] }], {
      onEvent: (event) => this.#heard.set(event.id, event) && this.#arrivals.emit('event'),
      onLive: () => this.#arrivals.emit('live'),
      onDown: () => {},
    })
  }

  async say(
    content: string,
    { mention, replyTo }: { mention?: string | undefined; replyTo?: ClaimedEvent } = {},
  ): Promise<ClaimedEvent> {
    const { signer, clock, http } = this.session
    await this.#hasCaughtUp
    const earlier = [...this.#heard.values()].find(
      (event) => event.pubkey === signer.pubkey && event.content === content,
    )
    if (earlier) return earlier
    const anchor = replyTo ? { root: anchorOf(replyTo)?.root ?? replyTo.id, parent: replyTo.id } : null
    const tags = [...placementTags(this.channelId, anchor), ...(mention ? [['p', mention]] : [])]
    // Later than all that was said, so that the story reads in order though it takes only seconds.
    const created_at = Math.max(
      clock.now(),
      ...[...this.#heard.values()].map((event) => event.created_at + 1),
    )
    const event = signer.sign({ kind: Kind.message, created_at, tags, content })
    await http.publish(event)
    return event
  }

  /** Waggle's first message of one of these purposes about a mention. */
  async answerTo(mention: ClaimedEvent, ...purposes: string[]): Promise<ClaimedEvent> {
    const isAnswer = ({ tags }: ClaimedEvent): boolean =>
      tags.some(
        ([name, id, , purpose = '']) =>
          name === REPLY_MARKER && id === mention.id && purposes.includes(purpose),
      )
    for (;;) {
      const answer = [...this.#heard.values()].find(isAnswer)
      if (answer) return answer
      await once(this.#arrivals, 'event', { signal: this.signal })
    }
  }
}
