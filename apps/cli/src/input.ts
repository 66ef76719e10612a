import { createReadStream } from 'node:fs'
import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { InvalidArgumentError } from '@commander-js/extra-typings'
import { byteLimit } from '@waggle/core/streams'

/** Room for the largest receipt. Most inputs have a lower limit of their own. */
const MAX_INPUT_BYTES = 32_000_000

/** A file's text, or standard input's for `-`. Secrets come this way, since arguments show in the process list. */
export async function readText(path: string): Promise<string> {
  if (path === '-' && process.stdin.isTTY) console.error('Paste it, then press Enter and Ctrl-D.')
  const source = Readable.toWeb(path === '-' ? process.stdin : createReadStream(path)) as ReadableStream
  return text(source.pipeThrough(byteLimit(MAX_INPUT_BYTES, 'The input')))
}

/** Asks without echo at a terminal, and otherwise takes standard input. */
export async function readPassword(message: string): Promise<string> {
  if (!process.stdin.isTTY) return (await readText('-')).replace(/\r?\n$/, '')
  const { default: password } = await import('@inquirer/password')
  return password({ message }, { output: process.stderr })
}

/** Parses a flag's value as a whole number. */
export function parseCount(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('Give a whole number.')
  return Number(value)
}
