import { getSystemErrorMap } from 'node:util'
import { CommanderError } from '@commander-js/extra-typings'
import { isRefusal } from '@waggle/core/errors'
import { outageOf } from '@waggle/core/outage'
import { printJson } from './output.ts'
import { createProgram } from './program.ts'

const EXIT_REFUSED = 1
const EXIT_USAGE = 2

/** What to tell the user, or null for a fault of Waggle's own. */
function explanationOf(error: unknown): string | null {
  if (isRefusal(error)) return error.message
  if (!(error instanceof Error && 'syscall' in error)) return null
  const { path, errno = 0 } = error as NodeJS.ErrnoException
  const [, meaning] = getSystemErrorMap().get(errno) ?? []
  return path && meaning ? `${path}: ${meaning}` : error.message
}

/** Runs one command line, and sets the exit code if it fails. */
export async function runCommand(args: string[]): Promise<void> {
  const program = createProgram()
  try {
    await program.parseAsync(args, { from: 'user' })
  } catch (thrown) {
    const error = outageOf(thrown) ?? thrown
    const explanation = explanationOf(error)
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE
    } else {
      console.error(explanation ? `waggle: ${explanation}` : error)
      process.exitCode = EXIT_REFUSED
    }
    if (process.exitCode !== 0 && program.opts().json && error instanceof Error) {
      printJson({ error: explanation ?? error.message, problems: isRefusal(error) ? error.problems : [] })
    }
  }
}
