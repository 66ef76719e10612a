import { anchorOf, type ClaimedEvent } from '@waggle/buzz'
import { labelsIn } from './questions.ts'

export interface Counts {
  asked: number
  /** Have a threaded reply of their own. */
  answered: number
  /** Were put to the model or agent together with another. */
  merged: number
  /** Are named by no reply: dropped, or not reached in time. */
  unanswered: number
  /** Replies after a mention's first. */
  repeats: number
  /** Replies that are no answer, such as a notice of failure. */
  wrong: number
}

/** What became of some mentions. Times are in milliseconds. */
export class Tally {
  /** From each mention to its answer, in the order of the answers. */
  readonly latencies: number[] = []
  lastAnswerAt = Number.NaN
  readonly #mentions = new Map<string, { label: string; askedAt: number; isAnswered: boolean }>()
  readonly #named = new Set<string>()
  readonly #merged = new Set<string>()
  #repeats = 0
  #wrong = 0

  get asked(): number {
    return this.#mentions.size
  }

  get isComplete(): boolean {
    return this.latencies.length === this.asked
  }

  addMention({ id, content }: ClaimedEvent, askedAt: number): void {
    this.#mentions.set(id, { label: labelsIn(content)[0] ?? '', askedAt, isAnswered: false })
  }

  addReply(reply: ClaimedEvent, at: number): void {
    const mention = this.#mentions.get(anchorOf(reply)?.parent ?? '')
    if (!mention) return
    const labels = reply.content.startsWith('Pong.') ? [mention.label] : labelsIn(reply.content)
    for (const label of labels) {
      this.#named.add(label)
      if (labels.length > 1) this.#merged.add(label)
    }
    if (!labels.includes(mention.label)) this.#wrong++
    else if (mention.isAnswered) this.#repeats++
    else {
      mention.isAnswered = true
      this.latencies.push(at - mention.askedAt)
      this.lastAnswerAt = at
    }
  }

  /** Answers a second, from `start` to the last of them. */
  rateSince(start: number): number {
    return this.latencies.length && (this.latencies.length * 1000) / (this.lastAnswerAt - start)
  }

  counts(): Counts {
    const labels = [...this.#mentions.values()].map(({ label }) => label)
    return {
      asked: this.asked,
      answered: this.latencies.length,
      merged: labels.filter((label) => this.#merged.has(label)).length,
      unanswered: labels.filter((label) => !this.#named.has(label)).length,
      repeats: this.#repeats,
      wrong: this.#wrong,
    }
  }
}
