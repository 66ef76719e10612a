import { type Fetch, lightFetch } from '../light-fetch.ts'
import { CONTEXT_HEADER, type CommandContext, GREETING_PATH, socketPath, thisBuild } from './protocol.ts'

/** A dashboard that hangs must not take `waggle doctor` with it. */
const GREETING_MS = 1000

/** The way to a dashboard that runs on this data folder and will answer the command's calls, or null. */
export async function runningServer(context: CommandContext): Promise<Fetch | null> {
  const path = socketPath(context.settings)
  if (!path) return null
  const headers = { [CONTEXT_HEADER]: encodeURIComponent(JSON.stringify({ ...context, build: thisBuild() })) }
  const greet = lightFetch({ socketPath: path, headers, timeout: GREETING_MS })
  const greeting = await greet(`http://data-folder${GREETING_PATH}`).catch(() => null)
  return greeting?.ok ? lightFetch({ socketPath: path, headers }) : null
}
