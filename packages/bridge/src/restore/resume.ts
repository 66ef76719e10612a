import { audit, authorise, type Caller } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { reasonSchema } from '@waggle/core/names'
import { z } from 'zod'
import { explainReason } from '../operations/terms.ts'
import { askRelay } from '../relay-requests/questions.ts'
import { endRestore } from './end-restore.ts'
import { getRestore } from './status.ts'

export const resumeInput = z.strictObject({ reason: reasonSchema })

/** Has an intake worker learn from the relay what happened after the backup, and then lift the pause. Does not wait for that. */
export async function resumeAfterRestore(
  caller: Caller,
  { reason }: z.output<typeof resumeInput>,
): Promise<void> {
  authorise(caller, 'mappings.manage')
  const { db, tenantId } = caller
  const restore = await getRestore(caller)
  if (!restore || restore.state === 'resumed')
    throw new Refusal('conflict', 'This tenant is not paused after a restore.')
  if (restore.state === 'catching_up') return

  const detail = { reason, backedUpAt: restore.backedUpAt.toISOString() }
  await db.prisma.$transaction((tx) =>
    audit(tx, caller, { action: 'restore.resume', target: 'restore', detail }),
  )
  if ((await db.prisma.channel.count({ where: { tenantId, active: true } })) === 0)
    return endRestore(db, tenantId)

  const signer = await db.prisma.signer.findFirst({
    where: { tenantId, credential: { revokedAt: null } },
    select: { relayUrl: true, credential: { select: { name: true } } },
  })
  const { fault } = signer
    ? await askRelay(
        caller,
        { credential: signer.credential.name, relay: signer.relayUrl },
        { kind: 'catchUp' },
      )
    : { fault: 'signer_revoked' }
  if (!fault) return
  const { explanation, fix } = explainReason(fault)
  throw new Refusal('unavailable', `${explanation} ${fix}`)
}
