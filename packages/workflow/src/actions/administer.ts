import { audit, authorise, type Caller, describeActor, lockTenant, scopeOf } from '@waggle/access'
import { found, Refusal } from '@waggle/core/errors'
import { nameSchema, reasonSchema } from '@waggle/core/names'
import type { AppMode, Transaction } from '@waggle/db'
import { z } from 'zod'

export const reconcileInput = z.strictObject({ id: z.uuid(), tookEffect: z.boolean(), reason: reasonSchema })
export const appModeInput = z.strictObject({
  app: nameSchema,
  mode: z.enum(['observe', 'optimize']),
  reason: reasonSchema,
})

/** Records what an administrator found in the other system. Either way the action is never sent again. */
export async function reconcileAction(
  caller: Caller,
  { id, tookEffect, reason }: z.output<typeof reconcileInput>,
): Promise<void> {
  authorise(caller, 'actions.reconcile')
  await caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, caller.tenantId)
    const { state, appId } = found(await tx.action.findFirst({ where: { id, ...scopeOf(caller) } }), 'action')
    if (state !== 'reconciliation_required')
      throw new Refusal('conflict', "The action's outcome is not in doubt.")
    const outcome = tookEffect
      ? ({ state: 'succeeded', reason: null } as const)
      : ({ state: 'failed', reason: 'action_failed' } as const)
    const settlement = {
      finishedAt: new Date(),
      reconciledBy: describeActor(caller.actor),
      reconciledReason: reason,
    }
    await tx.action.update({ where: { id }, data: { ...outcome, ...settlement } })
    await audit(tx, caller, { action: 'action.reconcile', target: id, appId, detail: { tookEffect, reason } })
  })
}

/** What has become of each of an app's connector actions so far. */
export interface ActionEvidence {
  action: string
  /** Would have been carried out, in optimize mode. */
  observed: number
  denied: number
  expired: number
  /** Refused for any other reason. */
  stopped: number
  succeeded: number
  failed: number
  inDoubt: number
}

export interface AppEvidence {
  app: string
  mode: AppMode
  actions: ActionEvidence[]
}

const EVIDENCE_SIZE = 10_000

function evidenceOf(tx: Transaction, tenantId: string, appId: string): Promise<ActionEvidence[]> {
  return tx.$queryRaw`
    SELECT connector || '.' || action AS action,
      count(*) FILTER (WHERE state = 'observed')::int AS observed,
      count(*) FILTER (WHERE reason = 'approval_denied')::int AS denied,
      count(*) FILTER (WHERE reason = 'approval_expired')::int AS expired,
      count(*) FILTER (WHERE state = 'refused' AND reason NOT IN ('approval_denied', 'approval_expired'))::int AS stopped,
      count(*) FILTER (WHERE state = 'succeeded')::int AS succeeded,
      count(*) FILTER (WHERE state = 'failed')::int AS failed,
      count(*) FILTER (WHERE state = 'reconciliation_required')::int AS "inDoubt"
    FROM (SELECT * FROM "Action" WHERE "tenantId" = ${tenantId}::uuid AND "appId" = ${appId}::uuid ORDER BY id DESC LIMIT ${EVIDENCE_SIZE}) recent
    GROUP BY 1 ORDER BY 1`
}

/** Each app's mode, beside the outcomes of its latest 10,000 actions. */
export async function listAppEvidence(caller: Caller): Promise<AppEvidence[]> {
  authorise(caller, 'operations.read')
  const { tenantId, appId, db } = caller
  const apps = await db.prisma.app.findMany({
    where: { tenantId, id: appId ?? undefined },
    orderBy: { name: 'asc' },
  })
  return Promise.all(
    apps.map(async ({ id, name, mode }) => ({
      app: name,
      mode,
      actions: await evidenceOf(db.prisma, tenantId, id),
    })),
  )
}

/** The audit entry keeps the evidence as it stood at the decision. */
export async function setAppMode(
  caller: Caller,
  { app, mode, reason }: z.output<typeof appModeInput>,
): Promise<void> {
  authorise(caller, 'apps.manage')
  const { tenantId } = caller
  await caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, tenantId)
    const { id, mode: before } = found(
      await tx.app.findUnique({ where: { tenantId_name: { tenantId, name: app } } }),
      'app',
    )
    if (before === mode) throw new Refusal('conflict', `The app is in ${mode} mode already.`)
    await tx.app.update({ where: { id }, data: { mode } })
    const evidence = (await evidenceOf(tx, tenantId, id)).map(
      ({ action, ...counts }) =>
        `${action}: ${Object.entries(counts)
          .map(([outcome, count]) => `${count} ${outcome}`)
          .join(', ')}`,
    )
    await audit(tx, caller, {
      action: 'app.set_mode',
      target: app,
      appId: id,
      detail: { mode, reason, evidence },
    })
  })
}
