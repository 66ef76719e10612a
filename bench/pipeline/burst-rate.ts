import { setTimeout as sleep } from 'node:timers/promises'
import type { VerifiedEvent } from '@waggle/buzz'
import { type Bridge, isPeer } from '../bridges/bridge.ts'
import type { Run } from '../measure.ts'
import { CHANNEL_IDS, signMentions } from './cast.ts'
import { oncePerBridge } from './peers.ts'
import { type Trial, withWarmBridge } from './trial.ts'

export interface Burst {
  perSecond: number
  peakResidentMb: number
}

/** Every mention at once. A bridge that runs out of time is rated on what it has answered by then. */
export async function timeBurst(
  run: Run,
  trial: Trial,
  subject: string,
  mentions: VerifiedEvent[],
  seconds: number,
): Promise<Burst> {
  const { community, bridge } = trial
  // What the bridge still does about earlier mentions stays out of this burst.
  await sleep(1000)
  const cpuFor = trial.meterCpu()
  const startedAt = performance.now()
  const tally = community.ask(mentions)
  const residentMb: number[] = []
  while (!tally.isComplete && performance.now() - startedAt < seconds * 1000) {
    await community.answers(tally, 1)
    residentMb.push(trial.residentMb())
  }
  community.forget(tally)
  // A peer's clock stops at its last answer, since it may have dropped the rest. Waggle's does not.
  const perSecond =
    tally.isComplete || isPeer(bridge) ? tally.rateSince(startedAt) : tally.latencies.length / seconds
  const burst = { perSecond, peakResidentMb: Math.max(...residentMb) }
  const cpuMsPerReply = cpuFor(tally.latencies.length)
  run.note(subject, { ...burst, ...tally.counts(), cpuMsPerReply })
  return burst
}

/** Ever larger bursts, until one takes over half its time. A peer is rated on its best, and Waggle on its largest. */
export const burstOf = oncePerBridge(
  (run: Run, bridge: Bridge): Promise<Burst> =>
    withWarmBridge(run, bridge, CHANNEL_IDS, async (trial) => {
      const [sizes, seconds] = run.isQuick ? [[50, 1000], 8] : [[50, 500, 5000], 20]
      const result = { perSecond: 0, peakResidentMb: 0 }
      for (const size of sizes) {
        const { perSecond, peakResidentMb } = await timeBurst(
          run,
          trial,
          `Burst, ${bridge.name}`,
          signMentions(size),
          seconds,
        )
        result.perSecond = isPeer(bridge) ? Math.max(result.perSecond, perSecond) : perSecond
        result.peakResidentMb = Math.max(result.peakResidentMb, peakResidentMb)
        if (size / perSecond > seconds / 2) break
      }
      return result
    }),
)
