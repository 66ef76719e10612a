import { randomBytes } from 'node:crypto'
import { appendFileSync, createReadStream, mkdirSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { inspect } from 'node:util'
import { destination, pino } from 'pino'
import { outageOf } from './outage.ts'
import { redact } from './secrets.ts'
import type { Settings } from './settings.ts'

type Fields = Record<string, string | number | boolean | null | undefined>

/** The ordinary log takes ids and counts only. Errors can quote anything, so they go through `failure`. */
export interface Log {
  info(message: string, fields?: Fields): void
  warn(message: string, fields?: Fields): void
  /** Writes the redacted error to the restricted log, and returns the reference that `waggle logs` takes. */
  failure(message: string, error: unknown, fields?: Fields, knownSecrets?: readonly string[]): string
}

export interface RestrictedEntry {
  ref: string
  at: string
  message: string
  fields: Fields
  error: string
}

const MAX_ERROR_LENGTH = 16_000
const logsFolder = (settings: Settings): string => join(settings.WAGGLE_DATA, 'logs')
const dayOf = (time: Date): string => time.toISOString().slice(0, 10).replaceAll('-', '')

export function createLog(settings: Settings, name: string): Log {
  const ordinary = pino({ name, level: settings.WAGGLE_LOG_LEVEL }, destination({ fd: 2, sync: true }))
  return {
    info: (message, fields = {}) => ordinary.info(fields, message),
    warn: (message, fields = {}) => ordinary.warn(fields, message),
    failure(message, error, fields = {}, knownSecrets = []) {
      const now = new Date()
      const ref = `log-${dayOf(now)}-${randomBytes(5).toString('hex')}`
      const text = redact(inspect(error, { depth: 4, maxStringLength: null }), knownSecrets)
      const entry: RestrictedEntry = {
        ref,
        at: now.toISOString(),
        message,
        fields,
        error: text.slice(0, MAX_ERROR_LENGTH),
      }
      try {
        mkdirSync(logsFolder(settings), { recursive: true, mode: 0o700 })
        appendFileSync(join(logsFolder(settings), `${dayOf(now)}.jsonl`), `${JSON.stringify(entry)}\n`, {
          mode: 0o600,
        })
      } catch {
        ordinary.error({ ref }, 'the restricted log cannot be written')
      }
      ordinary.error({ ...fields, ref, cause: outageOf(error)?.message }, message)
      return ref
    },
  }
}

export async function findRestrictedEntry(settings: Settings, ref: string): Promise<RestrictedEntry | null> {
  const file = `${ref.split('-')[1]}.jsonl`
  if (!(await logFiles(settings)).includes(file)) return null
  for await (const line of createInterface(createReadStream(join(logsFolder(settings), file)))) {
    if (line.startsWith(`{"ref":${JSON.stringify(ref)}`)) return JSON.parse(line) as RestrictedEntry
  }
  return null
}

/** An error can quote a message, so the restricted log is kept no longer than messages are. */
export async function purgeRestrictedLog(settings: Settings, before: Date): Promise<void> {
  const expired = (await logFiles(settings)).filter((file) => file < dayOf(before))
  await Promise.all(expired.map((file) => rm(join(logsFolder(settings), file), { force: true })))
}

const logFiles = (settings: Settings): Promise<string[]> => readdir(logsFolder(settings)).catch(() => [])
