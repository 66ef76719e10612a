import { setTimeout as sleep } from 'node:timers/promises'
import type { VerifiedEvent } from '@waggle/buzz'
import type { Bridge } from '../bridges/bridge.ts'
import { WAGGLE_WITH_MODEL } from '../bridges/waggle.ts'
import { atLeast, compare, type Measure, type Run } from '../measure.ts'
import { bestOf } from '../pipeline/best-of.ts'
import { AGENT_KEY, CHANNEL_IDS, signMessage } from '../pipeline/cast.ts'
import { PEERS } from '../pipeline/peers.ts'
import { labelsIn } from '../pipeline/questions.ts'
import { Tally } from '../pipeline/tally.ts'
import { Trial } from '../pipeline/trial.ts'
import { withScope } from '../scope.ts'

const MESSAGES_PER_MENTION = 100

/** Each channel gets the same share of mentions, spread through its history. */
function signBacklog(mentionCount: number): VerifiedEvent[] {
  return Array.from({ length: mentionCount * MESSAGES_PER_MENTION }, (_, index) => {
    const placeInChannel = Math.floor(index / CHANNEL_IDS.length)
    return signMessage(placeInChannel % MESSAGES_PER_MENTION === 0 ? AGENT_KEY : undefined)
  })
}

async function takeDown(trial: Trial): Promise<void> {
  if (trial.bridge.forgetsOnRestart) trial.community.relay.faults.goDown()
  else await trial.stop()
}

async function bringBack(trial: Trial): Promise<void> {
  if (trial.bridge.forgetsOnRestart) trial.community.relay.faults.comeBack()
  else await trial.start()
  await trial.nextContact()
}

/** Replies a second from the bridge's first contact with the relay, so that neither start-up nor back-off counts. */
async function catchUp(run: Run, trial: Trial, backlog: VerifiedEvent[]): Promise<Outcome> {
  const { community, bridge } = trial
  const tally = new Tally()
  for (const message of backlog) {
    if (labelsIn(message.content).length > 0) community.ask([message], tally)
    else community.relay.accept(message)
  }
  await bringBack(trial)
  const startedAt = performance.now()
  const cpuFor = trial.meterCpu()
  await community.answers(tally, run.isQuick ? 15 : 40)
  const counts = tally.counts()
  const perSecond = tally.rateSince(startedAt)
  run.note(`Catch-up, ${bridge.name}`, { perSecond, ...counts, cpuMsPerReply: cpuFor(counts.answered) })
  await trial.stop()
  community.verifyReplies()
  return { answered: counts.answered, perSecond: tally.isComplete ? perSecond : null }
}

interface Outcome {
  answered: number
  /** Null unless every mention was answered. */
  perSecond: number | null
}

export const catchUpAfterDowntime: Measure = {
  name: 'catch-up',
  take: (run) =>
    withScope(async (defer) => {
      const mentionCount = run.isQuick ? 100 : 1000
      const trials: Trial[] = []
      // All go down before the one backlog is signed, since a bridge ignores what is older than its set-up.
      for (const bridge of [WAGGLE_WITH_MODEL, ...PEERS.filter(({ isPresent }) => isPresent)]) {
        const trial = await Trial.install(run, bridge, defer)
        await trial.start()
        await trial.firstAnswer()
        await takeDown(trial)
        trials.push(trial)
      }
      await sleep(1000)
      const backlog = signBacklog(mentionCount)
      const outcomes = new Map<Bridge, Outcome>()
      for (const trial of trials) outcomes.set(trial.bridge, await catchUp(run, trial, backlog))

      const waggle = outcomes.get(WAGGLE_WITH_MODEL)
      return [
        compare({
          name: 'Catch-up, mentions answered',
          waggle: waggle?.answered ?? null,
          reference: mentionCount,
          referenceName: 'all',
          unit: 'mentions',
          target: atLeast(1),
        }),
        compare({
          name: 'Catch-up, against the best peer that answers all',
          waggle: waggle?.perSecond ?? null,
          ...(await bestOf(PEERS, Math.max, async (peer) => outcomes.get(peer)?.perSecond ?? null)),
          unit: 'replies/s',
          target: atLeast(2),
        }),
      ]
    }),
}
