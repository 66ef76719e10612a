import { authorise, type Caller } from '@waggle/access'
import { groupBy } from '@waggle/core/collections'
import { type Database, statement } from '@waggle/db'
import { z } from 'zod'
import { appIdsOf } from './scope.ts'
import { RANGE_NAMES, RANGES } from './terms.ts'

export const activityInput = z.strictObject({ range: z.enum(RANGE_NAMES).default('1h') })

/** Puts a percentile within 5% of its true value. */
const BINS_PER_DOUBLING = 8
/** A row bears the time at which its transaction began, so the newest are left until all have surely committed. */
const SETTLING = `interval '1 minute'`

/** Steps so long that none expires, which makes their counts running totals. */
const ALL_TIME = { stepSeconds: 2 ** 31 - 1, steps: 1 }

export const millisecondsOf = (bin: number): number => 2 ** (bin / BINS_PER_DOUBLING)

export interface Figures {
  received: number
  replied: number
  /** New dead letters. */
  failed: number
  /** Milliseconds from mention received to reply published. Null when there was no reply. */
  p50: number | null
  p95: number | null
}

export interface Activity {
  total: Figures
  /** Oldest first. The last step is still going on. */
  steps: (Figures & { at: Date })[]
}

/** SQL for what happened in the app `app.id` from one time up to another: `at`, `measure` and `bin`. */
const happenings = (from: string, to: string): string => `
  SELECT "receivedAt" AS at, 'received' AS measure, 0 AS bin FROM "InboxEvent"
  WHERE "appId" = app.id AND "receivedAt" >= ${from} AND "receivedAt" < ${to}
  UNION ALL
  SELECT "createdAt", 'failed', 0 FROM "DeadLetter"
  WHERE "appId" = app.id AND "createdAt" >= ${from} AND "createdAt" < ${to}
  UNION ALL
  SELECT p."finishedAt", 'replied', round(${BINS_PER_DOUBLING} / ln(2::float8) * ln(greatest(1,
    1000 * date_part('epoch', p."finishedAt" - (SELECT "receivedAt" FROM "InboxEvent" WHERE id = p."inboxId")))))::int
  FROM "OutboxPart" p WHERE p."appId" = app.id AND p.state = 'published' AND p.purpose = 'reply' AND p.part = p.parts
    AND p."finishedAt" >= ${from} AND p."finishedAt" < ${to}`

const stepOf = (time: string, seconds: string): string =>
  `date_bin(make_interval(secs => ${seconds}), ${time}, 'epoch')`

// The lock is skipped, not waited for: whoever holds it is counting the same rows.
const rollUp = statement<[stepSeconds: number[], steps: number[]]>(`
  WITH span AS (
    SELECT "countedUntil" AS since, (now() - ${SETTLING})::timestamptz(3) AS until FROM "ActivityMark"
    WHERE "countedUntil" < now() - ${SETTLING} FOR UPDATE SKIP LOCKED
  ), marked AS (
    UPDATE "ActivityMark" SET "countedUntil" = span.until FROM span
  ), ranges AS (
    SELECT seconds, ${stepOf('now() - make_interval(secs => seconds * steps)', 'seconds')} AS oldest
    FROM span, unnest($1::int[], $2::int[]) r(seconds, steps)
  ), expired AS (
    DELETE FROM "ActivityCount" c USING ranges WHERE c."stepSeconds" = ranges.seconds AND c.at < ranges.oldest
  )
  INSERT INTO "ActivityCount" AS c ("appId", "stepSeconds", at, measure, bin, count)
  SELECT app.id, ranges.seconds, ${stepOf('h.at', 'ranges.seconds')}, h.measure, h.bin, count(*)
  FROM span, "App" app, LATERAL (${happenings('span.since', 'span.until')} OFFSET 0) h, ranges
  WHERE h.at >= ranges.oldest GROUP BY 1, 2, 3, 4, 5
  ON CONFLICT ("appId", "stepSeconds", at, measure, bin) DO UPDATE SET count = c.count + excluded.count`)

/** Adds what has happened since the last time to the counts that charts read. Any number of workers can call it. */
export async function rollUpActivity({ db }: { db: Database }): Promise<void> {
  const ranges = [...Object.values(RANGES), ALL_TIME]
  await rollUp(
    db,
    ranges.map(({ stepSeconds }) => stepSeconds),
    ranges.map(({ steps }) => steps),
  )
}

export interface Tally {
  step: number
  measure: 'received' | 'replied' | 'failed'
  bin: number
  count: number
}

// One statement, so that the counts and the tail after them come from the same snapshot.
const selectTallies = statement<[appIds: string[], stepSeconds: number, from: Date], Tally>(`
  SELECT floor(date_part('epoch', at - $3::timestamptz) / $2::int)::int AS step, measure, bin, sum(count)::int AS count FROM (
    SELECT at, measure, bin, count FROM "ActivityCount" WHERE "appId" = ANY ($1::uuid[]) AND "stepSeconds" = $2 AND at >= $3
    UNION ALL
    SELECT h.*, 1 FROM unnest($1::uuid[]) app(id),
      LATERAL (${happenings('greatest($3, (SELECT "countedUntil" FROM "ActivityMark"))', `(SELECT now() + ${SETTLING})`)} OFFSET 0) h
  ) counted GROUP BY 1, 2, 3 ORDER BY bin`)

/** Over every tenant. */
export async function tallyAllTime(db: Database): Promise<Tally[]> {
  const appIds = (await db.prisma.app.findMany({ select: { id: true } })).map(({ id }) => id)
  return selectTallies(db, appIds, ALL_TIME.stepSeconds, new Date(0))
}

/** The tallies must be in the order of their bins. */
function figuresOf(tallies: Tally[]): Figures {
  const sum = (wanted: Tally['measure']): number =>
    tallies.reduce((total, { measure, count }) => total + (measure === wanted ? count : 0), 0)
  const replied = sum('replied')
  const percentile = (share: number): number | null => {
    let seen = 0
    for (const { measure, bin, count } of tallies) {
      if (measure !== 'replied') continue
      seen += count
      if (seen >= share * replied) return Math.round(millisecondsOf(bin))
    }
    return null
  }
  return {
    received: sum('received'),
    replied,
    failed: sum('failed'),
    p50: percentile(0.5),
    p95: percentile(0.95),
  }
}

export async function getActivity(
  caller: Caller,
  { range }: z.output<typeof activityInput>,
): Promise<Activity> {
  authorise(caller, 'operations.read')
  const { stepSeconds, steps } = RANGES[range]
  const stepMs = stepSeconds * 1000
  const from = (Math.floor(Date.now() / stepMs) - steps + 1) * stepMs
  const tallies = await selectTallies(caller.db, await appIdsOf(caller), stepSeconds, new Date(from))
  const byStep = groupBy(tallies, ({ step }) => Math.min(step, steps - 1))
  return {
    total: figuresOf(tallies),
    steps: Array.from({ length: steps }, (_, step) => ({
      at: new Date(from + step * stepMs),
      ...figuresOf(byStep.get(step) ?? []),
    })),
  }
}
