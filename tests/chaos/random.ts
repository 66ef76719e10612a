import { createHash } from 'node:crypto'

/** A sequence that its seed fixes. */
export class Random {
  #draws = 0

  constructor(private readonly seed: string) {}

  /** A whole number, both ends included. */
  between(least: number, most: number): number {
    const digest = createHash('sha256')
      .update(`${this.seed}/${this.#draws++}`)
      .digest()
    return least + (digest.readUInt32BE() % (most - least + 1))
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const rest = [...items]
    return items.flatMap(() => rest.splice(this.between(0, rest.length - 1), 1))
  }

  /** A sequence of its own, for something whose timing must not shift the draws of the rest. */
  fork(name: string): Random {
    return new Random(`${this.seed}/${name}`)
  }
}
