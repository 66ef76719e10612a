import { createLog, type Log } from '@waggle/core/log'
import type { Settings } from '@waggle/core/settings'
import { openStore, type Store } from '../store.ts'
import { captureConsole } from './console-log.ts'
import { announceReady, isSupervised, stopRequested } from './lifetime.ts'
import { isReported, serveProbes } from './probes.ts'
import { unknownSettings } from './unknown-settings.ts'

export interface Service {
  name: string
  settings: Settings
  probePort: number | undefined
  /** Resolves once it is at work. `stop` finishes or hands back what is in progress. */
  start(store: Store, log: Log): Promise<{ stop(): Promise<void> }>
}

/** Longer than any part of a stop waits, and shorter than the supervisor does. */
const STOP_WITHIN_MS = 14_000

/** The life of a web or worker process: its log, its probes, and an orderly end. */
export async function runService({ name, settings, probePort, start }: Service): Promise<void> {
  const stopping = stopRequested()
  const log = createLog(settings, name)
  if (!isSupervised) for (const warning of unknownSettings()) log.warn(warning)

  let serving: Store | null = null
  if (probePort)
    await serveProbes(settings.WAGGLE_HOST, probePort, async () => serving !== null && isReported(serving.db))
  const store = await openStore(settings)
  const releaseConsole = captureConsole(log)
  const running = await start(store, log).catch(async (error: unknown) => {
    // Why it cannot start is for whoever typed the command.
    releaseConsole()
    await store.close()
    throw error
  })
  serving = store
  announceReady()

  await stopping
  serving = null
  log.info('stopping')
  setTimeout(() => {
    log.warn('gave up on an orderly stop; its leases will lapse')
    process.exit(1)
  }, STOP_WITHIN_MS)
  await running.stop()
  await store.close()
  log.info('stopped')
  // A model call that was abandoned must not keep the process.
  process.exit(0)
}
