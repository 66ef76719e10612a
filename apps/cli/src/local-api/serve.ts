import { once } from 'node:events'
import { chmodSync, mkdirSync, rmSync } from 'node:fs'
import { createServer, type IncomingMessage, type Server } from 'node:http'
import { dirname } from 'node:path'
import { text } from 'node:stream/consumers'
import { hostCaller } from '@waggle/access'
import type { Log } from '@waggle/core/log'
import type { Settings } from '@waggle/core/settings'
import { databaseUrlOf } from '@waggle/db/local'
import type { Store } from '../store.ts'
import { CONTEXT_HEADER, type CommandContext, GREETING, socketPath, thisBuild } from './protocol.ts'

/** A query's input is in its address. */
const MAX_HEADER_BYTES = 4_000_000

/**
 * Answers the commands of the data folder's owner, which spares each of them loading the store. Only that owner can
 * reach the socket. Null if there can be none, and then commands do their own work.
 */
export async function serveCommands(settings: Settings, store: Store, log: Log): Promise<Server | null> {
  const path = socketPath(settings)
  if (!path) return null
  const build = thisBuild()

  async function answer(request: IncomingMessage): Promise<string> {
    const context: CommandContext & { build: string } = JSON.parse(
      decodeURIComponent(String(request.headers[CONTEXT_HEADER])),
    )
    if (context.build !== build || databaseUrlOf(context.settings) !== store.url) return ''
    return request.url === GREETING.path ? GREETING.answer : answerCall(request, context, store, log)
  }

  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, async (request, response) => {
    try {
      response.end(await answer(request))
    } catch (error) {
      log.failure('a command could not be answered', error)
      response.destroy()
    }
  })
  try {
    mkdirSync(dirname(path), { recursive: true })
    chmodSync(dirname(path), 0o700)
    rmSync(path, { force: true })
    await once(server.listen(path), 'listening')
    return server
  } catch {
    log.info('the data folder takes no socket, so commands will do their own work')
    return null
  }
}

async function answerCall(
  request: IncomingMessage,
  context: CommandContext,
  { db }: Store,
  log: Log,
): Promise<string> {
  const [{ apiFor }, { errorResponse }] = await Promise.all([
    import('./answer.ts'),
    import('@waggle/web/api'),
  ])
  const body = await text(request)
  return hostCaller(db, context.settings, context.tenant)
    .then((host) => apiFor(host, context, log))
    .then((send) => send(request.url ?? '', body))
    .catch((error: unknown) => errorResponse(error, log).text())
}
