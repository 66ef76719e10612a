import type { ClaimedEvent } from '@waggle/buzz'

export interface Write {
  order: string
  amount: number
}

/** What the relay stored or the connector endpoint was sent, and when, in milliseconds. */
export type Received = { at: number } & ({ event: ClaimedEvent } | { write: Write })

/** Public keys, by what the mapping lets them do. */
export interface Rights {
  agents: string[]
  askers: string[]
  approvers: string[]
}

export const ORDER_TOTAL = 40

/** A mention's whole text is its reference, such as `essay-12`. Those that begin with `order` ask for a refund. */
export const REFERENCE = /\b(ask|essay|task|order)-\d+/

/** What the scripted model says. An essay takes three messages. */
export const answerTo = (reference: string): string =>
  reference.startsWith('essay')
    ? Array.from({ length: 6000 }, (_, line) => `${reference} 🐝 line ${line}.`).join('\n')
    : `The answer to ${reference}.`

/** Reads the tag that ties one of Waggle's messages to its mention. */
export function markOf({ tags }: ClaimedEvent): {
  mentionId: string
  purpose: string
  part: number
  parts: number
} {
  const [, mentionId = '', , purpose = '', place = ''] = tags.find(([name]) => name === 'waggle') ?? []
  const [part = 0, parts = 0] = place.split('/').map(Number)
  return { mentionId, purpose, part, parts }
}
