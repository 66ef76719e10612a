import { existsSync } from 'node:fs'
import { overHttp, type Send } from '../transport.ts'
import { CONTEXT_HEADER, type CommandContext, GREETING, socketPath, thisBuild } from './protocol.ts'

/** A dashboard that hangs must not take `waggle doctor` with it. */
const GREETING_MS = 2000
/** Only for the `Host` header. A name would take longer to check. */
const BASE = 'http://127.0.0.1'

/** The way to a dashboard that runs on this data folder and will answer the command's calls, or null. */
export async function runningServer(context: CommandContext): Promise<Send | null> {
  const path = socketPath(context.settings)
  if (!path || !existsSync(path)) return null
  const headers = { [CONTEXT_HEADER]: encodeURIComponent(JSON.stringify({ ...context, build: thisBuild() })) }
  const options = { socketPath: path, headers }
  const answer = await overHttp(BASE, { ...options, timeout: GREETING_MS })(GREETING.path).catch(() => null)
  return answer === GREETING.answer ? overHttp(BASE, options) : null
}
