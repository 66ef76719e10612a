import { Refusal } from '@waggle/core/errors'
import type { Settings } from '@waggle/core/settings'
import { RateLimiterMemory } from 'rate-limiter-flexible'

const STRANGER_CALLS_PER_MINUTE = 600

/** Counts one call, and refuses it if the minute's allowance is spent. */
export type CountCall = (kind: 'caller' | 'intake' | 'stranger', who: string) => Promise<void>

/** In this process's memory, so that a call costs no query. */
export function callCounter({ WAGGLE_API_CALLS_PER_MINUTE: calls }: Settings): CountCall {
  const perMinute = (points: number): RateLimiterMemory => new RateLimiterMemory({ points, duration: 60 })
  const limiters = {
    caller: perMinute(calls),
    intake: perMinute(10 * calls),
    stranger: perMinute(STRANGER_CALLS_PER_MINUTE),
  }
  return async (kind, who) => {
    const { points } = limiters[kind]
    const { consumedPoints, msBeforeNext } = await limiters[kind].penalty(who)
    if (consumedPoints <= points) return
    const retryAfter = Math.ceil(msBeforeNext / 1000)
    const message = `That is over the limit of ${points} requests a minute. Try again in ${retryAfter} s.`
    throw Object.assign(new Refusal('too_many', message), { retryAfter })
  }
}
