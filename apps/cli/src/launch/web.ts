import { reportAlive, reportStopped } from '@waggle/bridge'
import { watchAlerts } from '@waggle/bridge/alerts'
import { newId } from '@waggle/core/ids'
import { type Log, purgeRestrictedLog } from '@waggle/core/log'
import { repeat } from '@waggle/core/loop'
import { keysFolder, retentionCutOff, type Settings } from '@waggle/core/settings'
import { serveCommands } from '../local-api/serve.ts'
import type { Store } from '../store.ts'
import { drain, startNextServer } from './next-server.ts'
import { assertPortFree } from './ports.ts'
import { runService } from './service.ts'

const PURGE_MS = 3_600_000

export function dashboardUrl({ WAGGLE_PUBLIC_URL, WAGGLE_HOST }: Settings, port: number): string {
  const host = ['0.0.0.0', '::'].includes(WAGGLE_HOST) ? '127.0.0.1' : WAGGLE_HOST
  return new URL(WAGGLE_PUBLIC_URL ?? `http://${host.includes(':') ? `[${host}]` : host}:${port}`).origin
}

export async function runWeb(settings: Settings, port: number, probePort?: number): Promise<void> {
  await assertPortFree(settings.WAGGLE_HOST, port)
  await runService({
    name: 'web',
    settings,
    probePort,
    start: (store, log) => startWeb(settings, port, store, log),
  })
}

async function startWeb(
  settings: Settings,
  port: number,
  store: Store,
  log: Log,
): Promise<{ stop(): Promise<void> }> {
  const { db, url } = store
  Object.assign(process.env, {
    // Next changes the working folder, so a relative path would come to mean something else.
    WAGGLE_DATA: settings.WAGGLE_DATA,
    WAGGLE_KEYS: keysFolder(settings),
    WAGGLE_CONFIG: settings.WAGGLE_CONFIG ?? '',
    WAGGLE_PUBLIC_URL: dashboardUrl(settings, port),
    NEXTAUTH_URL: dashboardUrl(settings, port),
    DATABASE_URL: url,
  })
  const localUrl = dashboardUrl({ ...settings, WAGGLE_PUBLIC_URL: undefined }, port)
  const server = await startNextServer(settings.WAGGLE_HOST, port, localUrl)
  const commands = await serveCommands(settings, store, log)

  const leaseSeconds = settings.WAGGLE_LEASE_SECONDS
  const handshake = { processId: newId(), roles: ['web'], queue: null, leaseSeconds }
  await reportAlive(db, handshake)
  const onError = (error: unknown): string => log.failure('upkeep failed, and will be tried again', error)
  const stopUpkeep = [
    repeat(leaseSeconds * 250, () => reportAlive(db, handshake), onError),
    // Where the dashboard has a data folder of its own, no worker does this for it.
    repeat(PURGE_MS, () => purgeRestrictedLog(settings, retentionCutOff(settings)), onError),
    watchAlerts({ db, settings, log }),
  ]
  return {
    async stop() {
      await Promise.all([drain(server), commands && drain(commands)])
      await Promise.all(stopUpkeep.map((stop) => stop()))
      await reportStopped(db, handshake.processId).catch(() => {})
    },
  }
}
