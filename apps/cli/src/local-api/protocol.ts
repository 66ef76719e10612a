import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Settings } from '@waggle/core/settings'

/** A longer path would be cut short without a word, and so name a socket in some other folder. */
const MAX_SOCKET_PATH_BYTES = 103

export const CONTEXT_HEADER = 'waggle-command'
/** Answers 200 if the server can stand in for the command. */
export const GREETING_PATH = '/greeting'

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

/** The bundle's files are named by their content, so this differs between any two builds. */
export const thisBuild = (): string => readdirSync(new URL('.', import.meta.url)).join()

export function socketPath({ WAGGLE_DATA }: Settings): string | null {
  const path = join(WAGGLE_DATA, 'run', 'api.sock')
  return Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES ? path : null
}
