import { type Database, statement } from '@waggle/db'
import { Counter, Gauge, Histogram, Registry } from 'prom-client'
import { leaseIsFree } from '../processes.ts'
import { WORKER_ROLES } from '../vocabulary.ts'
import { millisecondsOf, type Tally, tallyAllTime } from './activity.ts'
import { reportOf } from './health.ts'
import { OLDEST_UNFINISHED } from './overview.ts'

// All is read from the database at each scrape, so one target covers every process and the workers do nothing for it.

interface Reading {
  help: string
  /** Every value of the label is listed here, so no data can add a series. */
  label?: [name: string, values: readonly string[]]
  /** Gives `value`, and `label` if there is one. */
  sql: string
}

/** By app, which the indexes begin with. */
const counted = (table: string, state: string): string => `
  SELECT '${state}' AS label, sum((SELECT count(*) FROM "${table}" WHERE "appId" = app.id AND state = '${state}')) AS value FROM "App" app`

const reported = (table: string, role: 'reader' | 'publisher'): string =>
  `SELECT state AS label, count(*) AS value FROM (SELECT ${reportOf(role)} FROM "${table}" t WHERE active) r GROUP BY 1`

const OPEN_RUNS = ['queued', 'running', 'waiting']

const GAUGES: Record<string, Reading> = {
  runs: {
    help: 'Unfinished runs.',
    label: ['state', OPEN_RUNS],
    sql: OPEN_RUNS.map((state) => counted('Run', state)).join(' UNION ALL '),
  },
  outbox_pending: {
    help: 'Parts of messages that are not yet published.',
    sql: counted('OutboxPart', 'pending'),
  },
  oldest_unfinished_seconds: {
    help: "The age of the oldest queued run, running run and pending part. Paused channels' queues do not count.",
    label: ['stage', ['queued', 'running', 'pending']],
    sql: `SELECT stage AS label, date_part('epoch', now() - min(since)) AS value
      FROM (${OLDEST_UNFINISHED}) oldest WHERE NOT "isPaused" GROUP BY 1`,
  },
  dead_letters_open: { help: 'Open dead letters.', sql: counted('DeadLetter', 'open') },
  actions_to_reconcile: {
    help: 'Actions whose outcome is unknown.',
    sql: counted('Action', 'reconciliation_required'),
  },
  approvals_open: {
    help: 'Requests that wait for a person to decide.',
    sql: `SELECT sum((SELECT count(*) FROM "Ask" WHERE "appId" = app.id AND state = 'open' AND kind <> 'handoff')) AS value FROM "App" app`,
  },
  processes: {
    help: 'Processes that have reported within their lease.',
    label: ['role', ['web', ...WORKER_ROLES]],
    sql: `SELECT label, count(*) AS value FROM "Process" p, unnest(roles) label WHERE NOT ${leaseIsFree('p.id')} GROUP BY 1`,
  },
  channels: {
    help: "Mapped channels, by their reader's report.",
    label: ['state', ['live', 'catching_up', 'down', 'not_reported']],
    sql: reported('Channel', 'reader'),
  },
  channels_paused: {
    help: 'Mapped channels that are paused.',
    sql: `SELECT count(*) AS value FROM "Channel" WHERE active AND "pausedAt" IS NOT NULL`,
  },
  signers: {
    help: "Mapped signers, by their publisher's report.",
    label: ['state', ['live', 'waiting_for_quota', 'down', 'not_reported']],
    sql: reported('Signer', 'publisher'),
  },
  restores_paused: {
    help: 'Tenants that are paused after a restore.',
    sql: `SELECT count(*) AS value FROM "Restore" WHERE "resumedAt" IS NULL`,
  },
  alerts_unsent: {
    help: 'Alert messages that are waiting to go.',
    sql: `SELECT count(*) AS value FROM "AlertMessage" WHERE "availableAt" IS NOT NULL`,
  },
  database_bytes: {
    help: 'The size of the database.',
    sql: 'SELECT pg_database_size(current_database()) AS value',
  },
}

const COUNTERS: Record<Tally['measure'], { name: string; help: string }> = {
  received: {
    name: 'waggle_events_received_total',
    help: 'Events that were addressed to an agent and stored.',
  },
  replied: { name: 'waggle_replies_total', help: 'Final replies that were published in full.' },
  failed: { name: 'waggle_dead_letters_total', help: 'Dead letters that were made.' },
}

const LATENCY = 'waggle_reply_latency_seconds'
const LATENCY_BUCKETS = [0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800]

type HistogramValues = Awaited<ReturnType<Histogram['get']>>

/** prom-client's own histogram takes one observation at a time, and these are already counted. */
class LatencyHistogram extends Histogram {
  constructor(private readonly replies: Tally[]) {
    super({ name: LATENCY, help: "From a mention's receipt to the last part of its reply.", registers: [] })
  }

  async getForPromString(): Promise<HistogramValues> {
    const seconds = ({ bin }: Tally): number => millisecondsOf(bin) / 1000
    const within = (limit: number): number => total(this.replies.filter((tally) => seconds(tally) <= limit))
    const sum = this.replies.reduce((all, tally) => all + seconds(tally) * tally.count, 0)
    const values = [
      ...LATENCY_BUCKETS.map((le) => ({
        metricName: `${LATENCY}_bucket`,
        labels: { le },
        value: within(le),
      })),
      { metricName: `${LATENCY}_bucket`, labels: { le: '+Inf' }, value: total(this.replies) },
      { metricName: `${LATENCY}_sum`, labels: {}, value: sum },
      { metricName: `${LATENCY}_count`, labels: {}, value: total(this.replies) },
    ]
    return { ...(this as unknown as HistogramValues), values }
  }
}

const total = (tallies: Tally[]): number => tallies.reduce((sum, { count }) => sum + count, 0)

async function readInto(registry: Registry, db: Database): Promise<void> {
  const registers = [registry]
  for (const [name, { help, label, sql }] of Object.entries(GAUGES)) {
    const rows = await statement<[], { label?: string; value: unknown }>(sql)(db)
    const gauge = new Gauge({ name: `waggle_${name}`, help, registers, labelNames: label ? [label[0]] : [] })
    if (!label) gauge.set(Number(rows[0]?.value))
    for (const value of label?.[1] ?? [])
      gauge.labels(value).set(Number(rows.find((row) => row.label === value)?.value ?? 0))
  }
  const tallies = await tallyAllTime(db)
  const of = (wanted: string): Tally[] => tallies.filter(({ measure }) => measure === wanted)
  for (const [measure, counter] of Object.entries(COUNTERS))
    new Counter({ ...counter, registers }).inc(total(of(measure)))
  registry.registerMetric(new LatencyHistogram(of('replied')))
}

/** Figures for the whole deployment in Prometheus's text format. Without the database it gives only that fact, and no zeros. */
export async function renderMetrics(
  db: Database,
  onFailure: (error: unknown) => void,
): Promise<{ text: string; contentType: string }> {
  const registry = new Registry()
  let isUp = true
  await readInto(registry, db).catch((error: unknown) => {
    onFailure(error)
    registry.clear()
    isUp = false
  })
  const help = 'Whether the database answered this scrape.'
  new Gauge({ name: 'waggle_database_up', help, registers: [registry] }).set(Number(isUp))
  return { text: await registry.metrics(), contentType: registry.contentType }
}
