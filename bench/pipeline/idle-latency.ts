import { setTimeout as sleep } from 'node:timers/promises'
import type { VerifiedEvent } from '@waggle/buzz'
import { isPeer } from '../bridges/bridge.ts'
import type { Run } from '../measure.ts'
import { percentile } from '../statistics.ts'
import { CHANNEL_IDS, signMentions } from './cast.ts'
import { Tally } from './tally.ts'
import type { Trial } from './trial.ts'

export const PERCENTILES = ['p50', 'p99'] as const
export type Latency = Record<(typeof PERCENTILES)[number], number | null>

export const IDLE_CHANNELS = CHANNEL_IDS.slice(0, 5)

const SHORTEST_PAUSE_MS = 25
const ANSWER_WITHIN_SECONDS = 10

const signIdleMentions = (count: number): VerifiedEvent[] => signMentions(count, IDLE_CHANNELS)

/** One mention at a time. What a peer leaves unanswered is counted, but not held against its latency. */
export async function idleLatency(
  run: Run,
  trial: Trial,
  subject: string,
  { sign = signIdleMentions, rounds = 1 } = {},
): Promise<Latency> {
  const { community, bridge } = trial
  const [count, seconds] = run.isQuick ? [100, 8] : [300 * rounds, 20 * rounds]
  const mentions = sign(count)
  const tally = new Tally()
  const cpuFor = trial.meterCpu()
  const endAt = performance.now() + seconds * 1000
  for (const mention of mentions) {
    if (performance.now() > endAt) break
    community.ask([mention], tally)
    const isAnswered = await community.answers(tally, ANSWER_WITHIN_SECONDS, tally.latencies.length + 1)
    if (!isAnswered && !isPeer(bridge)) throw new Error('Waggle left a mention unanswered while idle.')
    // A slow bridge gets longer to finish whatever it does after replying.
    await sleep(Math.max(SHORTEST_PAUSE_MS, (tally.latencies.at(-1) ?? 0) / 2))
  }
  const { latencies } = tally
  const latency = { p50: percentile(latencies, 50), p99: percentile(latencies, 99) }
  run.note(subject, { ...latency, ...tally.counts(), cpuMsPerReply: cpuFor(latencies.length) })
  community.forget(tally)
  return latency
}
