import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Settings } from '@waggle/core/settings'

/** A longer path would be cut short without a word, and so name a socket in some other folder. */
const MAX_SOCKET_PATH_BYTES = 103

export const CONTEXT_HEADER = 'waggle-command'
/** Asks whether the server can stand in for the command. */
export const GREETING = { path: '/greeting', answer: 'ready' }

export interface Agent {
  agent?: string
  projectId?: string
}

/** All that decides what a command on the data folder may do, wherever its calls are answered. */
export interface CommandContext {
  settings: Settings
  tenant: string | undefined
  /** Set for a design command, which acts as a key's owner, an agent or whoever logged in before it acts as the host. */
  designer: Agent | undefined
}

/** The bundler's digest of all the code. */
export const thisBuild = (): string => readFileSync(new URL('build-id', import.meta.url), 'utf8')

export function socketPath({ WAGGLE_DATA }: Settings): string | null {
  const path = join(WAGGLE_DATA, 'run', 'api.sock')
  return Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES ? path : null
}
