import { setTimeout as sleep } from 'node:timers/promises'
import { Kind } from '@waggle/buzz'
import { WAGGLE_WITH_MODEL } from '../bridges/waggle.ts'
import { atLeast, atMost, compare, type Measure } from '../measure.ts'
import { AGENT_KEY, signMentions } from '../pipeline/cast.ts'
import { Trial } from '../pipeline/trial.ts'
import { withScope } from '../scope.ts'

const MESSAGES_PER_MINUTE = 60

export const quota: Measure = {
  name: 'quota',
  take: (run) =>
    withScope(async (defer) => {
      const minutes = run.isQuick ? 1 : 2
      const trial = await Trial.install(run, WAGGLE_WITH_MODEL, defer, 'default')
      const { community } = trial
      // The relay's first window opens with the agent's first event of any kind.
      let openedAt: number | undefined
      const replyMinutes: number[] = []
      community.relay.on('live', ({ pubkey, kind }) => {
        if (pubkey !== AGENT_KEY) return
        openedAt ??= performance.now()
        if (kind === Kind.message) replyMinutes.push((performance.now() - openedAt) / 60_000)
      })
      await trial.start()
      await trial.firstAnswer()
      community.ask(signMentions(MESSAGES_PER_MINUTE * (minutes + 2)))
      // Whole windows, and whatever time is lost before the next one is taken up.
      const nextWindow = (): number | undefined => replyMinutes.find((minute) => minute >= minutes)
      await trial.until('go on answering', () => sleep(250).then(() => nextWindow() !== undefined))
      await trial.stop()
      community.verifyReplies()

      const replies = replyMinutes.filter((minute) => minute < minutes).length
      const took = nextWindow() as number
      const { quotaRefusals, otherQuotaRefusals } = community.relay.stats
      run.note('Default quota', {
        replies,
        minutes: took,
        refusedEvents: quotaRefusals.size,
        otherQuotaRefusals,
      })
      return [
        compare({
          name: 'Replies under the default quota',
          waggle: replies / took,
          reference: MESSAGES_PER_MINUTE,
          referenceName: 'the quota',
          unit: 'replies/min',
          target: atLeast(0.9),
        }),
        compare({
          name: 'Most refusals of one event under the default quota',
          waggle: Math.max(0, ...quotaRefusals.values()),
          reference: 1,
          referenceName: 'allowed',
          unit: 'refusals',
          target: atMost(1),
        }),
      ]
    }),
}
