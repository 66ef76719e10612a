import { wagglePing } from '../bridges/waggle.ts'
import type { QueueBackend } from '../deployment.ts'
import { atLeast, compare, type Measure } from '../measure.ts'
import { burstOf } from '../pipeline/burst-rate.ts'
import { signatureCeiling } from '../pipeline/signature-ceiling.ts'

export const ping = (queue: QueueBackend): Measure => ({
  name: `ping-${queue.toLowerCase()}`,
  take: async (run) => [
    compare({
      name: `Burst with ping, queue on ${queue}`,
      waggle: (await burstOf(run, wagglePing(queue))).perSecond,
      reference: signatureCeiling(run),
      referenceName: 'signature ceiling',
      unit: 'replies/s',
      target: atLeast(0.6),
    }),
  ],
})
