import { audit, authorise, type Caller, lockTenant } from '@waggle/access'
import { found, Refusal } from '@waggle/core/errors'
import { reasonSchema, textSchema } from '@waggle/core/names'
import { z } from 'zod'
import { restoreHold } from '../restore/status.ts'
import { type ChannelHealth, listChannels, signersOf } from './health.ts'
import type { ChannelName } from './shapes.ts'
import { channelLabel } from './terms.ts'

export const channelActionInput = z.strictObject({
  /** Its name, its UUID in Buzz, or its id here. */
  channel: textSchema(300),
  reason: reasonSchema,
})

export const dismissForeignUseInput = z.strictObject({
  signer: z.uuid(),
  /** The message that the alert showed, so that a newer one is not dismissed unseen. */
  eventId: z.hex().length(64),
  reason: reasonSchema,
})

export async function mappedChannel(caller: Caller, wanted: string): Promise<ChannelHealth> {
  const mapped = (await listChannels(caller)).filter(({ isMapped }) => isMapped)
  // Ids first: whoever can rename a channel in Buzz could give it another's id as its name.
  const byId = mapped.filter(({ id, uuid }) => [id, uuid].includes(wanted.toLowerCase()))
  const matches =
    byId.length > 0
      ? byId
      : mapped.filter((channel) => [channel.name, channelLabel(channel)].includes(wanted))
  if (matches.length > 1)
    throw new Refusal(
      'conflict',
      'Several channels match. Give the id that `waggle channel list --json` shows.',
    )
  return found(matches[0], 'channel')
}

/** While a channel is paused its mentions are stored and their runs stay queued. What has started goes on. */
export async function setChannelPaused(
  caller: Caller,
  { channel, reason }: z.output<typeof channelActionInput>,
  isPaused: boolean,
): Promise<ChannelName> {
  authorise(caller, 'operations.act')
  const { id, uuid, name } = await mappedChannel(caller, channel)
  const hold = isPaused ? null : await restoreHold(caller)
  if (hold) throw new Refusal('conflict', `${hold.label}. ${hold.fix}`)
  await caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, caller.tenantId)
    const [changed] = await tx.channel.updateManyAndReturn({
      where: { id, pausedAt: isPaused ? null : { not: null } },
      data: { pausedAt: isPaused ? new Date() : null },
      select: { appId: true },
    })
    if (!changed)
      throw new Refusal(
        'conflict',
        isPaused ? 'The channel is paused already.' : 'The channel is not paused.',
      )
    const action = isPaused ? 'channel.pause' : 'channel.resume'
    await audit(tx, caller, { action, target: uuid, appId: changed.appId, detail: { reason } })
  })
  return { id, uuid, name }
}

/** Clears the alert that someone else is publishing with a key. Only a later message raises it again. */
export async function dismissForeignUse(
  caller: Caller,
  { signer, eventId, reason }: z.output<typeof dismissForeignUseInput>,
): Promise<void> {
  authorise(caller, 'operations.act')
  const { pubkey } = found(
    (await signersOf(caller)).find(({ id }) => id === signer),
    'signer',
  )
  await caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, caller.tenantId)
    const { count } = await tx.signer.updateMany({
      where: { id: signer, foreignEventId: eventId },
      data: { foreignEventId: null, foreignSeenAt: null, foreignClearedAt: new Date() },
    })
    if (count === 0)
      throw new Refusal('conflict', 'The alert has been dismissed, or a newer message has replaced it.')
    await audit(tx, caller, {
      action: 'signer.dismiss_alert',
      target: pubkey,
      appId: caller.appId,
      detail: { eventId, reason },
    })
  })
}
