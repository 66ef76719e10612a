import type { Keyring, Seal } from '@waggle/access'
import type { Log } from '@waggle/core/log'
import type { Network } from '@waggle/core/network'
import type { Settings } from '@waggle/core/settings'
import type { Database } from '@waggle/db'
import type { SessionPool } from './sessions.ts'

/** What every stage is handed by the process that runs it. */
export interface Worker {
  db: Database
  settings: Settings
  log: Log
  keyring: Keyring
  network: Network
  /** Names this process in the leases that it holds. */
  processId: string
  /** Seals message text. */
  seal: Seal
  /** Wakes are hints. Every stage also looks for work on its own tick, so a lost one costs only time. */
  wakeRunner(): void
  wakePublisher(processId: string): void
}

export interface RelayWorker extends Worker {
  sessions: SessionPool
}

export interface Stage {
  /** Takes up leases and looks for work. Called twice a second, never twice at once. */
  tick(): Promise<void>
  stop(): Promise<void>
}

/** The most that a stage takes at once. It never waits to fill a batch. */
export const BATCH_SIZE = 200

/** The names under which workers are woken. */
export const Queue = {
  runner: 'runner',
  canvas: 'canvas',
  relayRequests: 'relay-requests',
  receiptRequests: 'receipt-requests',
  /** Only the process that leases a signer can publish with it, so each publisher has its own. */
  publisher: (processId: string): string => `publisher-${processId}`,
} as const
