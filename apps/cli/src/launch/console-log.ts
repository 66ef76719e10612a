import { format, stripVTControlCharacters } from 'node:util'
import type { Log } from '@waggle/core/log'
import { redact } from '@waggle/core/secrets'
import { isSupervised } from './lifetime.ts'

/** Sends what Next and other libraries print to the log. Returns the function that undoes it. */
export function captureConsole(log: Log): () => void {
  const original = { ...console }
  const textOf = (args: unknown[]): string => stripVTControlCharacters(format(...args)).trim()
  const writer =
    (level: 'info' | 'warn') =>
    (...args: unknown[]): void => {
      const text = redact(textOf(args))
      if (text) log[level](text)
    }
  // That is only Next's banner, and `waggle up` prints the address itself.
  const inform = isSupervised ? (): void => {} : writer('info')
  Object.assign(console, {
    log: inform,
    info: inform,
    warn: writer('warn'),
    // An error can quote anything, a request's address included.
    error: (...args: unknown[]) => log.failure('a library reported an error', textOf(args)),
  })
  return () => Object.assign(console, original)
}
