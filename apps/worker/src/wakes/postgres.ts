import { repeat } from '@waggle/core/loop'
import { createPool } from '@waggle/db'
import type { WakeBackend } from './backend.ts'

const RELISTEN_MS = 2000

/** `NOTIFY`, on one connection. BullMQ's PostgreSQL backend took more processor time than all the rest of a lone reply. */
export function postgresWakes(url: string, onError: () => void): WakeBackend {
  const listeners = new Map<string, () => void>()
  // A lost wake costs only a tick, so its commit need not wait for the disk.
  const pool = createPool(url, 1, '-c synchronous_commit=off')
  pool.on('connect', (client) => client.on('notification', ({ channel }) => listeners.get(channel)?.()))

  // Listening twice changes nothing, so this keeps the connection open and takes up a new one alike.
  const listenToAll = async (): Promise<void> =>
    void (await pool.query([...listeners.keys()].map((name) => `LISTEN "${name}"`).join(';')))
  const stopListening = repeat(RELISTEN_MS, listenToAll, onError)

  return {
    send: (name) => pool.query(`NOTIFY "${name}"`),
    listen(name, onWake) {
      listeners.set(name, onWake)
      listenToAll().catch(onError)
    },
    async close() {
      await stopListening()
      await pool.end()
    },
  }
}
