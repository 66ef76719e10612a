import { type Caller, inviteFirstAdministrator } from '@waggle/access'
import { createLog } from '@waggle/core/log'
import type { Settings } from '@waggle/core/settings'
import { asHost } from '../store.ts'
import { stopRequested } from './lifetime.ts'
import { assertPortFree } from './ports.ts'
import { Supervisor } from './supervisor.ts'
import { dashboardUrl } from './web.ts'

export interface Launch {
  settings: Settings
  port: number
  /** Settings for the children, over this process's own. */
  env?: Record<string, string>
  /** Runs before any child does. What it returns is called once they are all ready, and must end when its signal aborts. */
  prepare(host: Caller): Promise<(dashboard: string, stopped: AbortSignal) => Promise<void> | void>
}

/** Runs the dashboard and every worker role until asked to stop. */
export async function runEverything({ settings, port, env, prepare }: Launch): Promise<void> {
  const stop = new AbortController()
  const stopping = stopRequested().then(() => stop.abort())

  await asHost(settings, undefined, async (host, store) => {
    const whenReady = await prepare(host)
    const supervisor = new Supervisor(
      { ...process.env, ...env, DATABASE_URL: store.url },
      createLog(settings, 'up'),
    )
    try {
      // The runner has a process of its own, which never loads the key that opens signers.
      const started = Promise.all([
        supervisor.start('worker', '--role', 'intake,publisher,canvas'),
        supervisor.start('worker', '--role', 'runner'),
        supervisor.start('web', '--port', String(port)),
      ])
      await Promise.race([stopping, started.then(() => whenReady(dashboardUrl(settings, port), stop.signal))])
      await stopping
    } finally {
      await supervisor.stop()
    }
  })
}

export async function runUp(
  settings: Settings,
  port: number,
  announce: (addresses: { dashboard: string; setUp: string | null }) => void,
): Promise<void> {
  await assertPortFree(settings.WAGGLE_HOST, port)
  await runEverything({
    settings,
    port,
    async prepare(host) {
      const path = await inviteFirstAdministrator(host)
      return (dashboard) => announce({ dashboard, setUp: path && dashboard + path })
    },
  })
}
