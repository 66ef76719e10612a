import { setTimeout as sleep } from 'node:timers/promises'
import { chunk } from '@waggle/core/collections'
import { WAGGLE_WITH_MODEL } from '../bridges/waggle.ts'
import { atMost, compare, type Measure } from '../measure.ts'
import { CHANNEL_IDS, signMentions } from '../pipeline/cast.ts'
import { Tally } from '../pipeline/tally.ts'
import { withWarmBridge } from '../pipeline/trial.ts'
import { percentile } from '../statistics.ts'

const MENTIONS_PER_SECOND = 50
const STRETCHES = 5

export const soak: Measure = {
  name: 'soak',
  take: (run) =>
    withWarmBridge(run, WAGGLE_WITH_MODEL, CHANNEL_IDS, async (trial) => {
      const { community } = trial
      const seconds = run.isQuick ? 30 : 600
      const tally = new Tally()
      const samples: number[] = []
      const startedAt = performance.now()
      for (let second = 1; second <= seconds; second++) {
        community.ask(signMentions(MENTIONS_PER_SECOND), tally)
        await sleep(Math.max(0, startedAt + second * 1000 - performance.now()))
        samples.push(trial.residentMb())
      }
      const isComplete = await community.answers(tally, 60)
      const medianMb = chunk(samples, seconds / STRETCHES).map((stretch) => percentile(stretch, 50))
      run.note('Soak', { medianMb, ...tally.counts() })
      return [
        compare({
          name: "Workers' memory in the last fifth of the soak",
          waggle: isComplete ? (medianMb.at(-1) ?? null) : null,
          // In the first, heaps are still finding their size.
          reference: medianMb[1] ?? null,
          referenceName: 'its second fifth',
          unit: 'MB',
          target: atMost(1.1),
        }),
      ]
    }),
}
