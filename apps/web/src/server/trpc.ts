import { getTRPCErrorShape, initTRPC, type TRPC_ERROR_CODE_KEY, TRPCError } from '@trpc/server'
import type { Caller } from '@waggle/access'
import { type FieldProblem, isRefusal, problemsOf, Refusal, type RefusalCode } from '@waggle/core/errors'
import type { Log } from '@waggle/core/log'
import { outageOf } from '@waggle/core/outage'
import type { Settings } from '@waggle/core/settings'
import type { Database } from '@waggle/db'
import { z } from 'zod'

export interface ApiContext {
  db: Database
  settings: Settings
  log: Log
  /** Null until someone has signed in or shown a key. */
  caller: Caller | null
}

const TRPC_CODES: Record<RefusalCode, TRPC_ERROR_CODE_KEY> = {
  invalid: 'BAD_REQUEST',
  unauthenticated: 'UNAUTHORIZED',
  forbidden: 'FORBIDDEN',
  not_found: 'NOT_FOUND',
  conflict: 'CONFLICT',
  too_large: 'PAYLOAD_TOO_LARGE',
  too_many: 'TOO_MANY_REQUESTS',
  unavailable: 'SERVICE_UNAVAILABLE',
}

const t = initTRPC.context<ApiContext>().create({
  errorFormatter({ shape, error }) {
    const problems: readonly FieldProblem[] = isRefusal(error.cause) ? error.cause.problems : []
    // What tRPC raises before a procedure starts, such as a JSON syntax error, can quote the request.
    const isOurs = isRefusal(error.cause) || !error.cause
    const message = isOurs ? shape.message : 'The request could not be read.'
    return {
      code: shape.code,
      message,
      data: { code: error.code, httpStatus: shape.data.httpStatus, problems },
    }
  },
})

export const router = t.router

/** The one place where errors become answers. Only a refusal's own words reach the caller. */
function toApiError(error: unknown, log: Log, path?: string): TRPCError {
  if (isRefusal(error))
    return new TRPCError({ code: TRPC_CODES[error.code], message: error.message, cause: error })
  const outage = outageOf(error)
  if (outage) return toApiError(outage, log)
  const ref = log.failure('a request failed', error, { path })
  return new TRPCError({
    code: 'INTERNAL_SERVER_ERROR',
    message: `Waggle failed. On the host, run: waggle logs ${ref}`,
  })
}

/** The same answer, for an error outside any procedure. */
export function errorResponse(cause: unknown, log: Log): Response {
  const error = toApiError(cause, log)
  const shape = getTRPCErrorShape({
    config: t._config,
    error,
    type: 'unknown',
    path: undefined,
    input: undefined,
    ctx: undefined,
  })
  const headers =
    isRefusal(cause) && 'retryAfter' in cause ? { 'retry-after': String(cause.retryAfter) } : undefined
  return Response.json({ error: shape }, { status: shape.data.httpStatus, headers })
}

export const publicProcedure = t.procedure.use(async ({ ctx, path, next }) => {
  const result = await next()
  if (result.ok) return result
  const { cause, code } = result.error
  const refusal =
    code === 'BAD_REQUEST' && cause instanceof z.ZodError
      ? new Refusal('invalid', 'The request is not valid.', problemsOf(cause).slice(0, 20))
      : cause
  throw toApiError(refusal ?? result.error, ctx.log, path)
})

export function requireCaller({ caller }: ApiContext): Caller {
  if (!caller) throw new Refusal('unauthenticated', 'Sign in, or send a valid API key.')
  return caller
}

/** Establishes who is asking. What they may do is decided by the domain function. */
export const procedure = publicProcedure.use(({ ctx, next }) => next({ ctx: { caller: requireCaller(ctx) } }))
