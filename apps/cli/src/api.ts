import { isTRPCClientError, type TRPCClient } from '@trpc/client'
import type { Caller } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { readSettings } from '@waggle/core/settings'
import type { AppRouter } from '@waggle/web/api'
import { runningServer } from './local-api/hand-over.ts'
import type { Agent } from './local-api/protocol.ts'
import type { Program } from './program.ts'
import { apiOver, overHttp, type Send } from './transport.ts'

export type Api = TRPCClient<AppRouter>

export interface ApiOptions {
  /** Who a design command is on the data folder. Any other command is the host. */
  designer?: Agent
  /** Holds the database itself, so that it goes on when `waggle up` stops. */
  isLongLived?: boolean
}

/** Runs a command against the server that `WAGGLE_URL` names, or else against the data folder, through one API. */
export async function withApi<Result>(
  program: Program,
  action: (api: Api) => Promise<Result>,
  { designer, isLongLived }: ApiOptions = {},
): Promise<Result> {
  const settings = readSettings()
  const { WAGGLE_URL, WAGGLE_API_KEY } = settings
  const { tenant } = program.opts()
  const through = (send: Send): Promise<Result> => action(apiOver(send)).catch(explain)
  if (WAGGLE_URL) {
    if (!WAGGLE_API_KEY)
      throw new Refusal('unauthenticated', 'WAGGLE_URL is set, so WAGGLE_API_KEY is needed too.')
    if (tenant) throw new Refusal('invalid', 'With WAGGLE_URL, the API key decides the tenant.')
    return through(overHttp(WAGGLE_URL, { headers: { authorization: `Bearer ${WAGGLE_API_KEY.trim()}` } }))
  }
  const context = { settings, tenant, designer }
  const server = isLongLived ? null : await runningServer(context)
  if (server) return through(server)
  const [{ apiFor }, { createLog }] = await Promise.all([
    import('./local-api/answer.ts'),
    import('@waggle/core/log'),
  ])
  return onHost(program, async (host) => through(await apiFor(host, context, createLog(settings, 'cli'))))
}

/** For what only the data folder's owner can do, and no API offers. */
export async function onHost<Result>(
  program: Program,
  action: (host: Caller) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings()
  if (settings.WAGGLE_URL)
    throw new Refusal('invalid', 'This command acts on the data folder. Unset WAGGLE_URL.')
  const { asHost } = await import('./store.ts')
  return asHost(settings, program.opts().tenant, action)
}

export function explain(error: unknown): never {
  if (!isTRPCClientError<AppRouter>(error)) throw error
  if (!error.data)
    throw new Refusal(
      'unavailable',
      readSettings().WAGGLE_URL
        ? 'No Waggle server answers at WAGGLE_URL.'
        : 'Waggle stopped before it answered. Check whether the command took effect, and run it again if not.',
    )
  throw Object.assign(new Refusal('invalid', error.message), { problems: error.data.problems })
}
