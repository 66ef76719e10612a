import { createTRPCClient, httpLink, isTRPCClientError, type TRPCClient } from '@trpc/client'
import type { Caller } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { readSettings } from '@waggle/core/settings'
import type { AppRouter } from '@waggle/web/api'
import { connectTo } from './client/remote.ts'
import type { Program } from './main.ts'

export type Api = TRPCClient<AppRouter>

/** Runs a command against the server that `WAGGLE_URL` names, or else against the data folder, through one API. */
export async function withApi<Result>(
  program: Program,
  action: (api: Api) => Promise<Result>,
  /** Who to be on the data folder. */
  actAs = async (host: Caller): Promise<Caller> => host,
): Promise<Result> {
  const { WAGGLE_URL, WAGGLE_API_KEY } = readSettings()
  if (WAGGLE_URL) {
    if (!WAGGLE_API_KEY)
      throw new Refusal('unauthenticated', 'WAGGLE_URL is set, so WAGGLE_API_KEY is needed too.')
    if (program.opts().tenant)
      throw new Refusal('invalid', 'With WAGGLE_URL, the API key decides the tenant.')
    return action(connectTo(WAGGLE_URL, WAGGLE_API_KEY)).catch(explain)
  }
  const [{ handleApiRequest }, { createLog }] = await Promise.all([
    import('@waggle/web/api'),
    import('@waggle/core/log'),
  ])
  return onHost(program, async (host) => {
    const caller = await actAs(host)
    const context = {
      db: caller.db,
      settings: caller.settings,
      log: createLog(caller.settings, 'cli'),
      caller,
    }
    const link = httpLink<AppRouter>({
      url: 'http://data-folder/api/trpc',
      fetch: (url, init) => handleApiRequest(new Request(url, init), context),
    })
    return action(createTRPCClient({ links: [link] })).catch(explain)
  })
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
  if (!error.data) throw new Refusal('unavailable', 'No Waggle server answers at WAGGLE_URL.')
  throw Object.assign(new Refusal('invalid', error.message), { problems: error.data.problems })
}
