import { setTimeout as sleep } from 'node:timers/promises'
import { audit, authorise, type Caller, currentSealer, lockTenant, type namedInput } from '@waggle/access'
import { urlFieldProblems } from '@waggle/core/allowed-hosts'
import { assertNoProblems, found, Refusal } from '@waggle/core/errors'
import { newId } from '@waggle/core/ids'
import { nameSchema, textSchema } from '@waggle/core/names'
import { type Alert, statement, type Transaction } from '@waggle/db'
import { z } from 'zod'
import { mappedChannel } from '../operations/controls.ts'
import type { ChannelName } from '../operations/shapes.ts'
import { type ExplainedReason, explainReason } from '../operations/terms.ts'
import { CONDITION_NAMES, type Condition } from './terms.ts'

const MAX_ALERTS = 20
const TEST_PATIENCE_MS = 20_000

const webhookSchema = z
  .url({ protocol: /^https?$/, abort: true })
  .max(2000)
  .refine((url) => !new URL(url).username && !new URL(url).password, 'must not hold a user name or password')

export const setAlertInput = z
  .strictObject({
    name: nameSchema,
    conditions: z.array(z.enum(CONDITION_NAMES)).min(1, 'choose at least one').default(CONDITION_NAMES),
    url: webhookSchema.optional(),
    /** A mapped channel's name, its UUID in Buzz, or its id here. */
    channel: textSchema(300).optional(),
  })
  .refine(({ url, channel }) => !url || !channel, {
    path: ['url'],
    message: 'give a URL or a channel, not both',
  })

type Named = z.output<typeof namedInput>

export interface AlertSummary {
  name: string
  conditions: Condition[]
  /** Of a webhook, only this is shown. */
  host: string | null
  channel: ChannelName | null
  lastSentAt: Date | null
  /** A message is waiting to go. */
  isBehind: boolean
  /** Why the latest message did not. */
  cause: ExplainedReason | null
}

const selectAlerts = statement<[tenantId: string], Omit<AlertSummary, 'cause'> & { fault: string | null }>(`
  SELECT a.name, a.conditions, a.host,
    (SELECT json_build_object('id', id, 'uuid', uuid, 'name', name) FROM "Channel" WHERE id = a."channelId") AS channel,
    (SELECT max("sentAt") FROM "AlertMessage" WHERE "alertId" = a.id) AS "lastSentAt",
    EXISTS (SELECT FROM "AlertMessage" WHERE "alertId" = a.id AND "availableAt" IS NOT NULL) AS "isBehind",
    (SELECT fault FROM "AlertMessage" WHERE "alertId" = a.id ORDER BY id DESC LIMIT 1) AS fault
  FROM "Alert" a WHERE "tenantId" = $1 ORDER BY name`)

export async function listAlerts(caller: Caller): Promise<AlertSummary[]> {
  authorise(caller, 'vault.manage')
  const rows = await selectAlerts(caller.db, caller.tenantId)
  return rows.map(({ fault, ...alert }) => ({ ...alert, cause: fault ? explainReason(fault) : null }))
}

/** Adds or changes an alert, which then reports afresh whatever is wrong. Given no destination, it keeps the one it has. */
export async function setAlert(
  caller: Caller,
  { name, conditions: given, url, channel }: z.output<typeof setAlertInput>,
): Promise<void> {
  authorise(caller, 'vault.manage')
  const { db, tenantId, settings } = caller
  if (url)
    assertNoProblems('The alert was not saved.', urlFieldProblems('url', url, settings.WAGGLE_ALLOW_HOSTS))
  const channelId = channel ? (await mappedChannel(caller, channel)).id : null
  const conditions = [...new Set(given)]
  await db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, tenantId)
    const names = (await tx.alert.findMany({ where: { tenantId }, select: { name: true } })).map(
      (row) => row.name,
    )
    if (!names.includes(name) && !url && !channelId)
      throw new Refusal('invalid', 'A new alert needs a webhook or a channel.')
    if (!names.includes(name) && names.length >= MAX_ALERTS)
      throw new Refusal('too_many', `A tenant can have ${MAX_ALERTS} alerts.`)

    const destination = url
      ? { channelId, host: new URL(url).host, sealedUrl: (await currentSealer(tx, 'alert'))(url) }
      : channelId && { channelId, host: null, sealedUrl: null }
    const data = { ...(destination || {}), conditions, memory: {}, checkedAt: new Date() }
    const { id, host } = await tx.alert.upsert({
      where: { tenantId_name: { tenantId, name } },
      create: { tenantId, name, ...data },
      update: data,
    })
    await withdrawMessages(tx, id)
    await audit(tx, caller, { action: 'alert.set', target: name, detail: { conditions, host } })
  })
}

export async function removeAlert(caller: Caller, { name }: Named): Promise<void> {
  authorise(caller, 'vault.manage')
  await caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, caller.tenantId)
    const { id } = await alertNamed(tx, caller, name)
    await tx.alert.delete({ where: { id } })
    await withdrawMessages(tx, id)
    await audit(tx, caller, { action: 'alert.remove', target: name })
  })
}

/** Sends a test the way that a real alert goes, through a running process, and waits to hear what became of it. */
export async function testAlert(caller: Caller, { name }: Named): Promise<{ cause: ExplainedReason | null }> {
  authorise(caller, 'vault.manage')
  const { prisma } = caller.db
  const id = newId()
  await prisma.$transaction(async (tx) => {
    const { id: alertId } = await alertNamed(tx, caller, name)
    await tx.alertMessage.create({ data: { id, alertId, news: [], availableAt: new Date(0) } })
    await audit(tx, caller, { action: 'alert.test', target: name })
  })
  for (const giveUpAt = Date.now() + TEST_PATIENCE_MS; Date.now() < giveUpAt; await sleep(100)) {
    const { fault, sentAt } = await prisma.alertMessage.findUniqueOrThrow({ where: { id } })
    if (fault || sentAt) return { cause: fault ? explainReason(fault) : null }
  }
  const fault = 'no_alert_sender'
  await prisma.alertMessage.updateMany({ where: { id, sentAt: null }, data: { availableAt: null, fault } })
  return { cause: explainReason(fault) }
}

const alertNamed = async (tx: Transaction, { tenantId }: Caller, name: string): Promise<Alert> =>
  found(await tx.alert.findUnique({ where: { tenantId_name: { tenantId, name } } }), 'alert')

async function withdrawMessages(tx: Transaction, alertId: string): Promise<void> {
  await tx.alertMessage.updateMany({
    where: { alertId, sentAt: null },
    data: { availableAt: null, fault: null },
  })
}
