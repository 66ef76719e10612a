import assert from 'node:assert'
import { channelOf, createSigner, Kind, placementTags, verifyEvent } from '@waggle/buzz'
import type { Run } from '../measure.ts'
import { percentile } from '../statistics.ts'
import { ownCpuMs } from '../usage.ts'
import { signMentions } from './cast.ts'

const ROUNDS = 5

/** Replies a second, if one core did nothing but verify each mention and sign its reply. */
export function signatureCeiling(run: Run): number | null {
  const agent = createSigner()
  const mentions = signMentions(run.isQuick ? 200 : 1000)
  const rates = Array.from({ length: ROUNDS }, () => {
    // Processor time, so that a busy machine cannot lower the bar.
    const startedAt = ownCpuMs()
    for (const mention of mentions) {
      const { id, created_at } = verifyEvent(mention) ?? assert.fail('A mention does not verify.')
      const tags = placementTags(channelOf(mention) ?? '', { root: id, parent: id })
      agent.sign({ kind: Kind.message, created_at, tags, content: 'Pong.' })
    }
    return (mentions.length * 1000) / (ownCpuMs() - startedAt)
  })
  return percentile(rates, 50)
}
