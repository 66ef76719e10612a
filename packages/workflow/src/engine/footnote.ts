import { setTimeout as sleep } from 'node:timers/promises'
import { type ClaimedRun, REASONS, type ReasonCode } from '@waggle/bridge'
import { outageOf } from '@waggle/core/outage'
import type { Action, Database } from '@waggle/db'
import { lineageOf } from '../actions/request-action.ts'

const RETRY_MS = 500

/**
 * The record of a run's actions and silent delegates, which Waggle adds to its reply so that no model can misreport
 * them. It waits out an outage, since a reply without it would hide a write.
 */
export async function footnoteFor(
  db: Database,
  run: ClaimedRun,
  borrowedIds: string[] = [],
): Promise<string> {
  for (;;) {
    try {
      return await readFootnote(db, run, borrowedIds)
    } catch (error) {
      if (!outageOf(error)) throw error
      await sleep(RETRY_MS, undefined, { ref: false })
    }
  }
}

async function readFootnote({ prisma }: Database, run: ClaimedRun, borrowedIds: string[]): Promise<string> {
  const actions = await prisma.action.findMany({
    where: {
      inboxId: run.inboxId,
      OR: [
        { runId: run.id },
        { lineage: lineageOf(run), OR: [{ state: { not: 'refused' } }, { reason: 'approval_denied' }] },
        { id: { in: borrowedIds } },
      ],
    },
    orderBy: { id: 'asc' },
  })
  const silent = await prisma.ask.findMany({
    where: { runId: run.id, kind: 'handoff', state: 'expired' },
    orderBy: { id: 'asc' },
  })
  return [
    ...actions.map((action) => `\`${action.connector}.${action.action}\` ${fateOf(action)}`),
    ...silent.map(({ delegate }) => `\`${delegate}\` did not report back by its deadline.`),
  ]
    .map((line) => `> ${line}`)
    .join('\n')
}

function fateOf({ id, state, reason, decidedBy }: Action): string {
  const approval = decidedBy ? ` Approved by \`${decidedBy}\`.` : ''
  if (state === 'succeeded') return `was carried out.${approval}`
  if (state === 'observed')
    return `was **not** carried out, only recorded: it was asked for in observe mode.${approval}`
  if (state === 'reconciliation_required' && reason === 'maybe_sent')
    return `**may have been sent** before Waggle was restored from a backup. It will not be sent now; an administrator has to reconcile action \`${id}\`.`
  if (state === 'dispatching' || state === 'reconciliation_required') {
    return `was sent, but **its outcome is unknown**. It will not be sent again; an administrator has to reconcile action \`${id}\`.`
  }
  if (reason === 'approval_denied') return `was **not** carried out. Denied by \`${decidedBy}\`.`
  return `was **not** carried out. ${reason ? REASONS[reason as ReasonCode].explanation : 'The run ended first.'}`
}
