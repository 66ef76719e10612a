import { OPENCLAW } from '../bridges/openclaw.ts'
import { WAGGLE_WITH_MODEL } from '../bridges/waggle.ts'
import { compare, type Measure } from '../measure.ts'
import { bestOf } from '../pipeline/best-of.ts'
import { burstOf } from '../pipeline/burst-rate.ts'

export const memory: Measure = {
  name: 'memory',
  take: async (run) => [
    compare({
      name: "Workers' peak memory in the burst",
      waggle: (await burstOf(run, WAGGLE_WITH_MODEL)).peakResidentMb,
      ...(await bestOf([OPENCLAW], Math.min, async (peer) => (await burstOf(run, peer)).peakResidentMb)),
      unit: 'MB',
      target: { text: 'below', holds: (waggle, reference) => waggle < reference },
    }),
  ],
}
