import { APICallError } from '@ai-sdk/provider'
import { isRefusal } from '@waggle/core/errors'
import { statement } from '@waggle/db'
import { failWith, type RunContext } from '../engine/context.ts'
import { type RunEnded, waitFor } from '../engine/endings.ts'

const MAX_PARKED_SECONDS = 24 * 3600
const LONGEST_WAIT_SECONDS = 15 * 60

/** Time spent in a paused channel, or waiting for a person or a delegate, is not time spent on a rate limit. */
const selectAge = statement<[runId: string], { seconds: number }>(`
  SELECT extract(epoch FROM now() - greatest("startedAt", (SELECT max("closedAt") FROM "Ask" WHERE "runId" = r.id)))::float8 AS seconds
  FROM "Run" r WHERE id = $1`)

/** Turns a provider's error into a class, and keeps its words for the restricted log. */
export async function modelFailure(
  context: RunContext,
  error: unknown,
  secrets: string[],
): Promise<RunEnded> {
  const call = APICallError.isInstance(error) ? error : null
  // The error also holds the request, and with it the whole thread.
  const cause = call
    ? { message: call.message, url: call.url, status: call.statusCode, response: call.responseBody }
    : error
  const status = call?.statusCode ?? 0
  if (error instanceof Error && ['TimeoutError', 'AbortError'].includes(error.name))
    return failWith(context, 'timeout', cause, secrets)
  if (isRefusal(error) && error.code === 'too_large')
    return failWith(context, 'answer_too_long', cause, secrets)
  if (status === 401 || status === 403) return failWith(context, 'model_auth', cause, secrets)
  // OpenAI answers 429 for an account that is out of credit too, and no wait cures that.
  const isUnpaid = call?.responseBody?.includes('"insufficient_quota"')
  if (status >= 400 && (isUnpaid || !call?.isRetryable))
    return failWith(context, 'model_refused', cause, secrets)
  const askedSeconds = retryAfterSeconds(call?.responseHeaders ?? {})
  if (status !== 429 && !(status >= 500 && askedSeconds))
    return failWith(context, 'model_unavailable', cause, secrets, true)

  const [run] = await selectAge(context.worker.db, context.job.run.id)
  const ageSeconds = run?.seconds ?? 0
  if (ageSeconds > MAX_PARKED_SECONDS) return failWith(context, 'model_rate_limited', cause, secrets)
  const wanted = askedSeconds ?? Math.max(5, ageSeconds / 4)
  return waitFor('model_rate_limited', Math.min(Math.max(wanted, 1), LONGEST_WAIT_SECONDS))
}

/** `Retry-After` is seconds or a date. OpenAI and Azure also send milliseconds, in a header of their own. */
export function retryAfterSeconds(headers: Record<string, string>): number | undefined {
  const { 'retry-after-ms': ms, 'retry-after': given = '' } = headers
  return [Number(ms) / 1000, Number(given), (Date.parse(given) - Date.now()) / 1000].find(
    (seconds) => seconds > 0,
  )
}
