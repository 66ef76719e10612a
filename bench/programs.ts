import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const STOP_WITHIN_MS = 15_000

export interface Program {
  pid: number
  /** Throws, with the end of its log, if it has exited. */
  assertRunning(): void
  stop(): Promise<void>
}

export interface Launch {
  command: string
  args: string[]
  /** With `PATH` and `HOME`, all the environment that it gets. */
  env?: Record<string, string>
  /** Its home, its working folder and the place of its log. */
  folder: string
}

export async function startProgram({ command, args, env, folder }: Launch): Promise<Program> {
  const logFile = join(folder, 'programs.log')
  const log = openSync(logFile, 'a')
  const child = spawn(command, args, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, ...env },
    stdio: ['ignore', log, log],
  })
  closeSync(log)
  await once(child, 'spawn')
  const exited = once(child, 'exit')
  return {
    pid: child.pid as number,
    assertRunning() {
      if (child.exitCode === null && child.signalCode === null) return
      throw new Error(`${command} has exited. Its log ends:\n${readFileSync(logFile, 'utf8').slice(-2000)}`)
    },
    async stop() {
      const timer = setTimeout(() => child.kill('SIGKILL'), STOP_WITHIN_MS)
      child.kill()
      await exited
      clearTimeout(timer)
    },
  }
}
