import type { Caller } from '@waggle/access'
import type { Log } from '@waggle/core/log'
import { handleApiRequest } from '@waggle/web/api'
import { localCaller } from '../identity.ts'
import type { CommandContext } from './protocol.ts'

/** Answers a command's calls, with the same rights in the command's own process and in the dashboard's. */
export async function apiFor(
  host: Caller,
  { designer }: CommandContext,
  log: Log,
): Promise<(request: Request) => Promise<Response>> {
  const caller = designer ? await localCaller(host, designer.agent, designer.projectId) : host
  return (request) => handleApiRequest(request, { db: host.db, settings: host.settings, log, caller })
}
