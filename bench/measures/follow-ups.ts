import type { VerifiedEvent } from '@waggle/buzz'
import { WAGGLE_WITH_MODEL } from '../bridges/waggle.ts'
import type { Measure } from '../measure.ts'
import { timeBurst } from '../pipeline/burst-rate.ts'
import { AGENT_KEY, CHANNEL_IDS, signMessage, signReply } from '../pipeline/cast.ts'
import { idleLatency } from '../pipeline/idle-latency.ts'
import { withWarmBridge } from '../pipeline/trial.ts'

const THREAD_LENGTH = 50

/** Has no target: neither peer is set up to read a thread's history. */
export const followUps: Measure = {
  name: 'follow-ups',
  take: (run) =>
    withWarmBridge(run, WAGGLE_WITH_MODEL, CHANNEL_IDS, async (trial) => {
      const { relay } = trial.community
      const roots = [...CHANNEL_IDS, ...CHANNEL_IDS].map((id) => signMessage(undefined, [id]))
      for (const root of roots) {
        relay.accept(root)
        for (let count = 0; count < THREAD_LENGTH; count++) relay.accept(signReply(root))
      }
      const signFollowUps = (count: number): VerifiedEvent[] =>
        Array.from({ length: count }, (_, index) =>
          signReply(roots[index % roots.length] as VerifiedEvent, AGENT_KEY),
        )
      for (const which of ['first', 'second'])
        await timeBurst(
          run,
          trial,
          `Burst, the ${which} mention in each long thread`,
          signFollowUps(roots.length),
          20,
        )
      await idleLatency(run, trial, 'Idle, follow-ups in long threads', { sign: signFollowUps })
      return []
    }),
}
