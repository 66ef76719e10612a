import type { Socket } from 'node:net'
import { PrismaPg } from '@prisma/adapter-pg'
import { blameDatabase } from '@waggle/core/outage'
import pg from 'pg'
import { clientConfig } from './client.ts'
import { type Prisma, PrismaClient } from './generated/client.ts'

export type * from './generated/client.ts'

export type Transaction = Prisma.TransactionClient

export interface Database {
  prisma: PrismaClient
  pool: pg.Pool
  /** For the statements of `prepared`, which then wait behind nothing else. */
  preparedPool: pg.Pool
  close(): Promise<void>
}

/** Longer than any transaction may last. */
const MAX_SILENCE_MS = 75_000

const PREPARED_CONNECTIONS = 4
/**
 * Each statement is planned once, and reaches its few rows by key however small the tables were then. A plain index
 * scan, unlike a bitmap scan, marks the entries of finished work so that later scans skip them.
 */
const PREPARED_OPTIONS = `-c plan_cache_mode=force_generic_plan -c random_page_cost=0.1 -c enable_bitmapscan=off
  -c enable_hashjoin=off -c enable_mergejoin=off -c enable_memoize=off`

export function connect(
  connectionString: string,
  maxConnections = 8,
  maxSilenceMs = MAX_SILENCE_MS,
): Database {
  // Prisma's adapter reads times as UTC. A process that freezes inside a transaction must not keep its locks.
  const options = '-c timezone=UTC -c idle_in_transaction_session_timeout=60s -c jit=off'
  const pool = createPool(connectionString, maxConnections, options)
  const preparedPool = createPool(connectionString, PREPARED_CONNECTIONS, `${options} ${PREPARED_OPTIONS}`)
  // TCP notices nothing while a proxy holds a dead connection open, and pg's own timeout leaves it in use.
  for (const each of [pool, preparedPool]) {
    each.on('connect', ({ connection }) => {
      const socket = connection.stream as Socket
      socket.setTimeout(maxSilenceMs, () => socket.destroy())
    })
  }
  const prisma = new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: 15_000, timeout: 60_000 },
  })
  async function close(): Promise<void> {
    await prisma.$disconnect()
    await Promise.all([pool.end(), preparedPool.end()])
  }
  return { prisma, pool, preparedPool, close }
}

export type Statement<Params extends unknown[], Row> = (
  on: Database | Transaction,
  ...params: Params
) => Promise<Row[]>

/** A set-based statement for a hot path, where Prisma would take several round trips. Unless named, it is planned at each call. */
export function statement<Params extends unknown[], Row extends object = Record<string, never>>(
  text: string,
  nameOn?: (pool: pg.Pool) => string,
): Statement<Params, Row> {
  return async (on, ...values) => {
    if (!('pool' in on)) return on.$queryRawUnsafe<Row[]>(text, ...values)
    const pool = nameOn ? on.preparedPool : on.pool
    return (await pool.query<Row>({ text, values, name: nameOn?.(on.pool) }).catch(rethrow)).rows
  }
}

function rethrow(error: Error): never {
  if ('syscall' in error || error instanceof AggregateError) blameDatabase(error)
  throw error
}

export function isUniqueViolation(error: unknown): boolean {
  return error instanceof Error && 'code' in error && ['P2002', '23505'].includes(String(error.code))
}

/** A pool that outlives its connections: a broken one is dropped, and whoever next needs one hears of the outage. */
export function createPool(connectionString: string, max: number, options: string): pg.Pool {
  const pool = new pg.Pool({ ...clientConfig(connectionString, options), max, idleTimeoutMillis: 60_000 })
  pool.on('error', () => {})
  pool.on('connect', (client) => client.on('error', () => {}))
  return pool
}
