import { setTimeout as sleep } from 'node:timers/promises'
import type { Run } from '../measure.ts'
import { percentile } from '../statistics.ts'
import { AGENT_KEY, signMentions } from './cast.ts'
import { Tally } from './tally.ts'
import type { Trial } from './trial.ts'

export const PERCENTILES = ['p50', 'p99'] as const
export type Latency = Record<(typeof PERCENTILES)[number], number | null>

const SHORTEST_PAUSE_MS = 25
const ANSWER_WITHIN_SECONDS = 30

/** One mention at a time, in every channel by turns or else in the one given. */
export async function idleLatency(
  run: Run,
  trial: Trial,
  subject: string,
  channelId?: string,
): Promise<Latency> {
  const { community } = trial
  const [count, seconds] = run.isQuick ? [100, 8] : [300, 20]
  const mentions = signMentions(count, AGENT_KEY, channelId)
  const tally = new Tally()
  const cpuFor = trial.meterCpu()
  const endAt = performance.now() + seconds * 1000
  for (const mention of mentions) {
    if (performance.now() > endAt) break
    if (!(await community.answers(community.ask([mention], tally), ANSWER_WITHIN_SECONDS)))
      throw new Error(`${trial.bridge.name} left a mention unanswered while idle.`)
    // A slow bridge gets longer to finish whatever it does after replying.
    await sleep(Math.max(SHORTEST_PAUSE_MS, (tally.latencies.at(-1) ?? 0) / 2))
  }
  const { latencies } = tally
  const latency = { p50: percentile(latencies, 50), p99: percentile(latencies, 99) }
  run.note(subject, { ...latency, ...tally.counts(), cpuMsPerReply: cpuFor(latencies.length) })
  community.forget(tally)
  return latency
}
