import type { WorkerRole } from '@waggle/bridge'
import type { Settings } from '@waggle/core/settings'
import { startWorker } from '@waggle/worker'
import { runService } from './service.ts'

export function runWorker(settings: Settings, roles: WorkerRole[], probePort?: number): Promise<void> {
  return runService({
    name: roles.join('+'),
    settings,
    probePort,
    start(store, log) {
      // The dashboard needs no such handler: Next has its own, which prints.
      process.on('uncaughtException', (error) => {
        log.failure('the worker crashed', error)
        process.exit(1)
      })
      return startWorker(settings, store.url, roles)
    },
  })
}
