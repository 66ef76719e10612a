import { sha256Hex } from '@waggle/core/ids'
import type pg from 'pg'
import { type Statement, statement } from './index.ts'

const MEASURE_EVERY_MS = 500
const SELECT_DOUBLINGS = `SELECT floor(log(2, 1 + pg_relation_size('"InboxEvent"') + pg_relation_size('"Run"')))::int AS doublings`

const sizes = new WeakMap<pg.Pool, { doublings: number; measuredAt: number }>()

/** How many times the pipeline's tables have doubled. It is read in the background, so no statement waits for it. */
function doublingsOf(pool: pg.Pool): number {
  const size = sizes.get(pool) ?? { doublings: 0, measuredAt: Number.NEGATIVE_INFINITY }
  if (performance.now() - size.measuredAt > MEASURE_EVERY_MS) {
    size.measuredAt = Number.POSITIVE_INFINITY
    sizes.set(pool, size)
    pool
      .query<{ doublings: number }>(SELECT_DOUBLINGS)
      .then(({ rows }) => Object.assign(size, rows[0]))
      .catch(() => {})
      .finally(() => Object.assign(size, { measuredAt: performance.now() }))
  }
  return size.doublings
}

/**
 * A statement on the path of every reply, where planning would take longer than running it. PostgreSQL keeps a plan
 * that it made for empty tables until they are next analysed, so the statement gets a new name whenever they double.
 */
export function prepared<Params extends unknown[], Row extends object = Record<string, never>>(
  text: string,
): Statement<Params, Row> {
  const digest = sha256Hex(text).slice(0, 16)
  return statement(text, (pool) => `${digest}_${doublingsOf(pool)}`)
}
