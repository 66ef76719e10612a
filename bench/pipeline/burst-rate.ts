import type { Bridge } from '../bridges/bridge.ts'
import type { Run } from '../measure.ts'
import { signMentions } from './cast.ts'
import { oncePerBridge } from './peers.ts'
import { withWarmBridge } from './trial.ts'

export interface Burst {
  perSecond: number
  peakResidentMb: number
}

/** Every mention at once. A bridge that runs out of time is rated on what it has answered by then. */
export const burstOf = oncePerBridge(
  (run: Run, bridge: Bridge): Promise<Burst> =>
    withWarmBridge(run, bridge, async (trial) => {
      const { community } = trial
      const [count, seconds] = run.isQuick ? [1000, 8] : [5000, 20]
      const mentions = signMentions(count)
      const cpuFor = trial.meterCpu()
      const startedAt = performance.now()
      const tally = community.ask(mentions)
      const residentMb: number[] = []
      while (!tally.isComplete && performance.now() - startedAt < seconds * 1000) {
        await community.answers(tally, 1)
        residentMb.push(trial.residentMb())
      }
      const burst = { perSecond: tally.rateSince(startedAt), peakResidentMb: Math.max(...residentMb) }
      const cpuMsPerReply = cpuFor(tally.latencies.length)
      run.note(`Burst, ${bridge.name}`, { ...burst, ...tally.counts(), cpuMsPerReply })
      return burst
    }),
)
