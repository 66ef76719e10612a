import { authorise, type Caller } from '@waggle/access'
import { groupBy } from '@waggle/core/collections'
import { statement } from '@waggle/db'
import { restoreHold } from '../restore/status.ts'
import { APPROVALS } from './asks.ts'
import { explainFinding, explainMissingRole } from './findings.ts'
import { getHealth, type Health } from './health.ts'
import { ACTIONS_LISTING, DEAD_LETTERS, OUTBOX, RUNS } from './lists.ts'
import { countByState } from './paging.ts'
import { appIdsOf } from './scope.ts'
import { COUNT_CAP, channelLabel, type ExplainedReason, explainReason, formatCount } from './terms.ts'

const OLD_AFTER_MS = 5 * 60_000
const MAX_NAMED = 3

export interface Concern {
  /** Stays the same for as long as the concern lasts. */
  id: string
  kind:
    | 'restore'
    | 'foreign_use'
    | 'role_missing'
    | 'channel_down'
    | 'signer_down'
    | 'dead_letters'
    | 'reconciliation'
    | 'silent_delegates'
    | 'approvals'
    | 'old_work'
    | 'channel_paused'
  title: string
  cause: ExplainedReason
  /** The event to look at, if it is about one. */
  inboxId: string | null
}

export interface Unfinished {
  stage: 'queued' | 'running' | 'pending'
  inboxId: string
  since: Date
}

export interface Overview {
  /** Most urgent first. */
  attention: Concern[]
  /** Capped, as in lists. */
  counts: Record<
    'channels' | 'signers' | 'queued' | 'running' | 'waiting' | 'pending' | 'deadLetters',
    number
  >
  /** The oldest queued run or unsent reply. */
  oldestWaiting: Unfinished | null
  lastReceivedAt: Date | null
  lastPublishedAt: Date | null
}

const oldestOf = (table: string, stage: Unfinished['stage']): string => `(
  SELECT '${stage}' AS stage, "inboxId", "createdAt" AS since FROM "${table}"
  WHERE "channelId" = c.id AND state = '${stage}' ORDER BY id NULLS FIRST LIMIT 1)`

// By channel, so that a paused one cannot hide another's old work.
export const OLDEST_UNFINISHED = `
  SELECT oldest.*, stage = 'queued' AND c.active AND c."pausedAt" IS NOT NULL AS "isPaused" FROM "Channel" c, LATERAL (
    ${oldestOf('Run', 'queued')} UNION ALL ${oldestOf('Run', 'running')} UNION ALL ${oldestOf('OutboxPart', 'pending')}
  ) oldest`

const selectOldest = statement<[tenantId: string, appIds: string[]], Unfinished & { isPaused: boolean }>(
  `${OLDEST_UNFINISHED} WHERE c."tenantId" = $1 AND c."appId" = ANY ($2) ORDER BY since`,
)

const selectLatest = statement<[appIds: string[]], Pick<Overview, 'lastReceivedAt' | 'lastPublishedAt'>>(`
  SELECT max((SELECT max("receivedAt") FROM "InboxEvent" WHERE "appId" = app.id)) AS "lastReceivedAt",
    max((SELECT max("finishedAt") FROM "OutboxPart" WHERE "appId" = app.id AND state = 'published')) AS "lastPublishedAt"
  FROM unnest($1::uuid[]) app(id)`)

function named(names: string[]): string {
  const others = names.length - MAX_NAMED
  return new Intl.ListFormat('en').format(
    others > 0 ? [...names.slice(0, MAX_NAMED), `${others} more`] : names,
  )
}

const concern = (
  kind: Concern['kind'],
  title: string,
  cause: ExplainedReason,
  inboxId: string | null = null,
): Concern => ({ id: `${kind}/${cause.code}`, kind, title, cause, inboxId })

/** One concern for each cause, however many channels or signers it hits. */
function healthConcerns({ rolesNotReported, channels, signers }: Health): Concern[] {
  const byFault = <Item extends { fault: string | null }>(items: Item[]): [ExplainedReason, Item[]][] =>
    [...groupBy(items, ({ fault }) => fault)].flatMap(([fault, hit]) =>
      fault ? [[explainReason(fault), hit]] : [],
    )
  const agentsOf = (some: Health['signers']): string => named(some.flatMap(({ agents }) => agents))
  const misused = signers.filter(({ foreignEventId }) => foreignEventId)
  return [
    ...(misused.length > 0
      ? [
          concern(
            'foreign_use',
            `Someone else is publishing as ${agentsOf(misused)}`,
            explainFinding('foreign_use'),
          ),
        ]
      : []),
    ...rolesNotReported.map(explainMissingRole).map((cause) => concern('role_missing', cause.label, cause)),
    ...byFault(channels).map(([cause, hit]) =>
      concern('channel_down', `${named(hit.map(channelLabel))} cannot be read`, cause),
    ),
    ...byFault(signers).map(([cause, hit]) =>
      concern('signer_down', `Replies from ${agentsOf(hit)} cannot be sent`, cause),
    ),
  ]
}

const countSilent = statement<[appIds: string[]], { silent: number }>(`
  SELECT count(*)::int AS silent FROM (SELECT FROM "Ask" WHERE "appId" = ANY ($1) AND kind = 'handoff' AND state = 'expired'
    AND "closedAt" > now() - interval '1 day' LIMIT ${COUNT_CAP + 1}) recent`)

async function governanceConcerns(
  caller: Caller,
  bounds: { ownerColumn: 'appId'; ownerIds: string[] },
): Promise<Concern[]> {
  const [{ reconciliation_required: inDoubt }, [{ silent = 0 } = {}], { open }] = await Promise.all([
    countByState(caller, { ...ACTIONS_LISTING, states: ['reconciliation_required'] }, bounds),
    countSilent(caller.db, bounds.ownerIds),
    countByState(caller, { ...APPROVALS, states: ['open'] }, bounds),
  ])
  const counting = (
    count: number,
    kind: Concern['kind'],
    one: string,
    many: string,
    cause: ExplainedReason,
  ): Concern[] =>
    count > 0 ? [concern(kind, `${formatCount(count)} ${count === 1 ? one : many}`, cause)] : []
  return [
    ...counting(
      inDoubt,
      'reconciliation',
      'action needs reconciling',
      'actions need reconciling',
      explainReason('reconciliation_required'),
    ),
    ...counting(
      silent,
      'silent_delegates',
      'handoff went unanswered in the last day',
      'handoffs went unanswered in the last day',
      explainFinding('silent_delegates'),
    ),
    ...counting(
      open,
      'approvals',
      'approval is pending',
      'approvals are pending',
      explainFinding('approvals'),
    ),
  ]
}

const OLD_WORK = {
  queued: 'A run has been queued',
  running: 'A run has been going',
  pending: 'A reply has been unsent',
}

export async function getOverview(caller: Caller): Promise<Overview> {
  authorise(caller, 'operations.read')
  const bounds = { ownerColumn: 'appId' as const, ownerIds: await appIdsOf(caller) }
  const [health, { queued, running, waiting }, { pending }, { open }, unfinished, [latest]] =
    await Promise.all([
      getHealth(caller),
      countByState(caller, { ...RUNS, states: ['queued', 'running', 'waiting'] }, bounds),
      countByState(caller, { ...OUTBOX, states: ['pending'] }, bounds),
      countByState(caller, { ...DEAD_LETTERS, states: ['open'] }, bounds),
      selectOldest(caller.db, caller.tenantId, bounds.ownerIds),
      selectLatest(caller.db, bounds.ownerIds),
    ])

  const hold = await restoreHold(caller)
  const attention = [...(hold ? [concern('restore', hold.label, hold)] : []), ...healthConcerns(health)]
  if (open > 0) {
    const title = `${formatCount(open)} open dead ${open === 1 ? 'letter' : 'letters'}`
    attention.push(concern('dead_letters', title, explainFinding('dead_letters')))
  }
  attention.push(...(await governanceConcerns(caller, bounds)))
  const old = unfinished.find(
    ({ isPaused, since }) => !isPaused && Date.now() - since.getTime() > OLD_AFTER_MS,
  )
  if (old && !hold)
    attention.push(
      concern('old_work', `${OLD_WORK[old.stage]} for too long`, explainFinding('old_work'), old.inboxId),
    )
  const paused = health.channels.filter(({ pausedAt }) => pausedAt).map(channelLabel)
  if (paused.length > 0 && !hold) {
    const title = `${named(paused)} ${paused.length === 1 ? 'is' : 'are'} paused`
    attention.push(concern('channel_paused', title, explainFinding('channel_paused')))
  }

  const oldest = unfinished.find(({ stage }) => stage !== 'running')
  return {
    attention,
    counts: {
      channels: health.channels.length,
      signers: health.signers.length,
      queued,
      running,
      waiting,
      pending,
      deadLetters: open,
    },
    oldestWaiting: oldest ? { stage: oldest.stage, inboxId: oldest.inboxId, since: oldest.since } : null,
    lastReceivedAt: latest?.lastReceivedAt ?? null,
    lastPublishedAt: latest?.lastPublishedAt ?? null,
  }
}
