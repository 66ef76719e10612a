import { repeat } from '@waggle/core/loop'
import { guardedNetwork } from '@waggle/core/network'
import type { SessionPool } from '../sessions.ts'
import type { Worker } from '../worker.ts'
import { checkAlerts } from './check-alerts.ts'
import { sendAlerts } from './send-alerts.ts'

const WATCH_MS = 3000

/** Every process watches, the dashboard's included, so that whichever survives can report the rest. Returns what stops it. */
export function watchAlerts(
  { db, settings, log }: Pick<Worker, 'db' | 'settings' | 'log'>,
  sessions: SessionPool | null = null,
): () => Promise<void> {
  const sender = { db, settings, log, sessions, network: guardedNetwork(settings.WAGGLE_ALLOW_HOSTS) }
  return repeat(
    WATCH_MS,
    () => checkAlerts(sender).finally(() => sendAlerts(sender)),
    (error) => log.failure('watching for alerts failed, and will be tried until it works', error),
  )
}
