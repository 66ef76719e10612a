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
import { type Defer, withScope } from '../scope.ts'

const MESSAGES_PER_MENTION = 100

interface Outcome {
  answered: number
  /** Null unless every mention was answered. */
  perSecond: number | null
}

/** Each channel gets the same share of mentions, spread through its history. */
function signBacklog(mentionCount: number): VerifiedEvent[] {
  return Array.from({ length: mentionCount * MESSAGES_PER_MENTION }, (_, index) => {
    const placeInChannel = Math.floor(index / CHANNEL_IDS.length)
    return signMessage(placeInChannel % MESSAGES_PER_MENTION === 0 ? AGENT_KEY : undefined)
  })
}

async function setUpAndTakeDown(run: Run, bridge: Bridge, defer: Defer): Promise<Trial> {
  const trial = await Trial.install(run, bridge, defer)
  await trial.start()
  await trial
    .firstAnswer()
    .finally(() => (bridge.forgetsOnRestart ? trial.community.relay.faults.goDown() : trial.stop()))
  return trial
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
  community.verifyReplies()
  return { answered: counts.answered, perSecond: tally.isComplete ? perSecond : null }
}

export const catchUpAfterDowntime: Measure = {
  name: 'catch-up',
  take: (run) =>
    withScope(async (defer) => {
      const mentionCount = run.isQuick ? 100 : 1000
      const trials = new Map<Bridge, Promise<Trial>>()
      // All go down before the one backlog is signed, since a bridge ignores what is older than its set-up.
      for (const bridge of [WAGGLE_WITH_MODEL, ...PEERS.filter(({ isPresent }) => isPresent)]) {
        trials.set(bridge, setUpAndTakeDown(run, bridge, defer))
        await Promise.allSettled(trials.values())
      }
      await sleep(1000)
      const backlog = signBacklog(mentionCount)
      // Kept as promises, so that a peer's failure costs only the row that needs it.
      const outcomes = new Map<Bridge, Promise<Outcome>>()
      for (const [bridge, trial] of trials) {
        outcomes.set(
          bridge,
          trial.then((ready) => catchUp(run, ready, backlog).finally(() => ready.stop())),
        )
        await Promise.allSettled(outcomes.values())
      }

      const waggle = await outcomes.get(WAGGLE_WITH_MODEL)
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
          ...(await bestOf(PEERS, Math.max, async (peer) => (await outcomes.get(peer))?.perSecond ?? null)),
          unit: 'replies/s',
          target: atLeast(2),
        }),
      ]
    }),
}
