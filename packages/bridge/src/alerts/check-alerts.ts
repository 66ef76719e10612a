import type { Caller } from '@waggle/access'
import { newId } from '@waggle/core/ids'
import { retentionCutOff } from '@waggle/core/settings'
import { type Alert, statement } from '@waggle/db'
import { type Concern, getOverview } from '../operations/overview.ts'
import { COUNT_CAP } from '../operations/terms.ts'
import { findNews, type Memory, type Observed, type Pile } from './news.ts'
import type { Condition } from './terms.ts'

const CHECK_SECONDS = 15
const STALLS: Concern['kind'][] = ['role_missing', 'channel_down', 'signer_down', 'old_work']

/** Whichever process comes first takes each turn. A restore that may be only a rehearsal says nothing. */
const claimAlerts = statement<[], Alert>(`
  UPDATE "Alert" SET "checkedAt" = now() WHERE id IN (
    SELECT id FROM "Alert" a WHERE "checkedAt" < now() - interval '${CHECK_SECONDS} seconds'
      AND NOT EXISTS (SELECT FROM "AlertMessage" WHERE "alertId" = a.id AND "availableAt" IS NOT NULL)
      AND NOT EXISTS (SELECT FROM "Restore" WHERE "tenantId" = a."tenantId" AND "resumedAt" IS NULL)
    ORDER BY "checkedAt" LIMIT 100 FOR UPDATE SKIP LOCKED)
  RETURNING *`)

const pileOf = (table: string, state: string): ReturnType<typeof statement<[tenantId: string], Pile>> =>
  statement(`
    SELECT count(*)::int, coalesce(max(item.id::text), '') AS "newestId" FROM "App" app, LATERAL (
      SELECT id FROM "${table}" WHERE "appId" = app.id AND state = '${state}' ORDER BY id DESC NULLS LAST LIMIT ${COUNT_CAP + 1}) item
    WHERE app."tenantId" = $1`)
const selectDeadLetters = pileOf('DeadLetter', 'open')
const selectDoubts = pileOf('Action', 'reconciliation_required')

async function observe(host: Caller, conditions: string[]): Promise<Observed> {
  const { db, tenantId } = host
  const wants = (condition: Condition): boolean => conditions.includes(condition)
  const concerns = wants('stalled') ? (await getOverview(host)).attention : []
  return {
    dead_letters: wants('dead_letters') ? (await selectDeadLetters(db, tenantId))[0] : undefined,
    reconciliation: wants('reconciliation') ? (await selectDoubts(db, tenantId))[0] : undefined,
    stalled: [
      ...new Set(concerns.filter(({ kind }) => STALLS.includes(kind)).map(({ cause }) => cause.label)),
    ],
  }
}

/** Queues a message for each alert that is due and has news. */
export async function checkAlerts({ db, settings }: Pick<Caller, 'db' | 'settings'>): Promise<void> {
  for (const { id, tenantId, conditions, checkedAt, memory: before } of await claimAlerts(db)) {
    const observed = await observe(
      { db, settings, tenantId, appId: null, actor: { kind: 'host' } },
      conditions,
    )
    const { news, memory } = findNews(before as Memory, observed, checkedAt.getTime())
    await db.prisma.$transaction(async (tx) => {
      // A process that was slow enough for another to take the next turn says nothing.
      const { count } = await tx.alert.updateMany({ where: { id, checkedAt }, data: { memory } })
      if (count === 0 || news.length === 0) return
      await tx.alertMessage.create({ data: { id: newId(), alertId: id, news, availableAt: checkedAt } })
      await tx.alertMessage.deleteMany({
        where: { alertId: id, createdAt: { lt: retentionCutOff(settings) } },
      })
    })
  }
}
