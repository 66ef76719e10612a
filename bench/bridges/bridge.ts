import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { TestRelay } from '@waggle/test-relay'
import { buildSync } from 'esbuild'
import type { Run } from '../measure.ts'
import type { Launch } from '../programs.ts'
import type { Defer } from '../scope.ts'
import type { Processes } from '../usage.ts'

/** What a bridge is set up against. */
export interface Site {
  run: Run
  relay: TestRelay
  modelUrl: string
  folder: string
  defer: Defer
}

export interface Installation {
  /** The bridge's own processes, by name. */
  programs: Record<string, Omit<Launch, 'folder'>>
  /** Servers that it needs, which are running already. */
  servers?: Processes
}

export interface Bridge {
  name: string
  /** It keeps its place only in memory, so it can catch up after a lost connection but not after a restart. */
  forgetsOnRestart?: boolean
  install(site: Site): Promise<Installation>
}

export interface Peer extends Bridge {
  /** Whether the environment says where it is. */
  isPresent: boolean
}

export const isPeer = (bridge: Bridge): bridge is Peer => 'isPresent' in bridge

/** Returns the path of the instant agent as plain JavaScript, which starts as fast as Node can. */
export function buildInstantAgent(folder: string): string {
  const outfile = join(folder, 'instant-agent.cjs')
  const source = fileURLToPath(new URL('../pipeline/instant-agent.ts', import.meta.url))
  buildSync({ entryPoints: [source], outfile, bundle: true, platform: 'node' })
  return outfile
}
