import { Refusal } from './errors.ts'

const DATABASE_FULL = "The database's disk is full. Free some space, and Waggle goes on by itself."
const DISK_FULL = 'The disk is full. Free some space, and try again.'
const UNREACHABLE =
  'The database cannot be reached. What Waggle has stored is safe, and it goes on once the database is back.'

/** PostgreSQL's codes for a lost connection, a shutdown, a start-up and no free connection; then Prisma's. */
const UNREACHABLE_CODES = /^(08...|57P0[123]|53300|P100[128]|P1017|P2037)$/
/** `pg` gives these no code. */
const UNREACHABLE_MESSAGES =
  /^(Connection terminated|timeout expired|timeout exceeded when trying to connect|Client has encountered a connection error)/
const UNREACHABLE_KINDS = ['DatabaseNotReachable', 'ConnectionClosed', 'SocketTimeout']

interface Layer {
  message?: unknown
  code?: unknown
  originalCode?: unknown
  kind?: unknown
  cause?: Layer
  meta?: { driverAdapterError?: Layer }
}

/** A socket's error does not say whose socket it was, so the pool does. */
export function blameDatabase(error: object): void {
  Object.assign(error, { kind: 'DatabaseNotReachable' })
}

/** A full disk or an absent database, in words that are safe to show. Null for any other error. */
export function outageOf(error: unknown): Refusal | null {
  const message = explain(error as Layer | undefined)
  return message ? new Refusal('unavailable', message) : null
}

function explain(layer: Layer | undefined, depth = 0): string | null {
  if (!layer || depth > 5) return null
  const code = String(layer.originalCode ?? layer.code)
  // A new connection writes a file, and PostgreSQL gives that failure no code of its own.
  if (code === '53100' || layer.message === 'could not write init file') return DATABASE_FULL
  if (code === 'ENOSPC') return DISK_FULL
  const isUnreachable =
    UNREACHABLE_CODES.test(code) ||
    UNREACHABLE_KINDS.includes(String(layer.kind)) ||
    UNREACHABLE_MESSAGES.test(String(layer.message))
  return isUnreachable ? UNREACHABLE : explain(layer.meta?.driverAdapterError ?? layer.cause, depth + 1)
}
