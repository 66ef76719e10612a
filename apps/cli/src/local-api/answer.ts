import type { Caller } from '@waggle/access'
import type { Log } from '@waggle/core/log'
import { handleApiRequest } from '@waggle/web/api'
import { localCaller } from '../identity.ts'
import type { Send } from '../transport.ts'
import type { CommandContext } from './protocol.ts'

/** Answers a command's calls, with the same rights in the command's own process and in the dashboard's. */
export async function apiFor(host: Caller, { designer }: CommandContext, log: Log): Promise<Send> {
  const caller = designer ? await localCaller(host, designer.agent, designer.projectId) : host
  const context = { db: host.db, settings: host.settings, log, caller }
  const headers = { 'content-type': 'application/json' }
  return async (path, body) => {
    const request = new Request(`http://data-folder${path}`, {
      method: body ? 'POST' : 'GET',
      headers,
      body: body || null,
    })
    return (await handleApiRequest(request, context)).text()
  }
}
