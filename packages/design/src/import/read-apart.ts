import { fork } from 'node:child_process'
import { Refusal, type RefusalCode } from '@waggle/core/errors'
import pLimit from 'p-limit'
import type { ReadOptions } from './options.ts'
import type { FileContents } from './read-file.ts'

export type Upload = [name: string, bytes: Uint8Array, options: ReadOptions]
export type Reading =
  { contents: FileContents } | { refusal: [code: RefusalCode, message: string] } | { failure: unknown }

export interface Allowance {
  megabytes: number
  seconds: number
}

const ALLOWANCE: Allowance = { megabytes: 1500, seconds: 120 }
const MAX_WAITING = 8
const turns = pLimit(2)

// The dashboard bundles its own copy of this module, so the program's path is kept for the whole process.
const shared = globalThis as { waggleFileReader?: URL }

/** Names the built `reader-process.ts`. Only the `waggle` command knows where that lies. */
export function setFileReader(program: URL): void {
  shared.waggleFileReader = program
}

/** Where the packages are used without the `waggle` command, the file is read in this process. */
export async function readApart(...upload: Upload): Promise<FileContents> {
  const program = shared.waggleFileReader
  if (!program) return (await import('./read-file.ts')).readEvidenceFile(...upload)
  if (turns.pendingCount >= MAX_WAITING)
    throw new Refusal('too_many', 'Too many files are waiting to be read. Send this one again in a minute.')
  return turns(() => readInProcess(program, upload, ALLOWANCE))
}

/** A process, since a thread that runs out of memory can take its parent with it. It is given no settings or keys. */
export function readInProcess(
  program: URL,
  upload: Upload,
  { megabytes, seconds }: Allowance,
): Promise<FileContents> {
  return new Promise((resolve, reject) => {
    const reader = fork(program, {
      execArgv: [`--max-old-space-size=${megabytes}`],
      env: {} as NodeJS.ProcessEnv,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
      timeout: seconds * 1000,
      killSignal: 'SIGKILL',
    })
    reader.on('message', (reading: Reading) => {
      if ('contents' in reading) resolve(reading.contents)
      else reject('refusal' in reading ? new Refusal(...reading.refusal) : reading.failure)
      reader.kill()
    })
    reader.on('error', reject)
    reader.on('exit', (code, signal) => {
      const advice = `The file takes over ${megabytes} MB of memory or ${seconds} seconds to read. Split it, or save it as CSV or text.`
      reject(signal ? new Refusal('too_large', advice) : new Error(`the file reader exited with ${code}`))
    })
    // A reader that dies early breaks the pipe, and its exit says why.
    reader.send(upload, () => {})
  })
}
