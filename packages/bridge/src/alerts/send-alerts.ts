import { currentSealer, Keyring } from '@waggle/access'
import { CLOCK_WINDOW_SECONDS, Kind, placementTags, RelayError } from '@waggle/buzz'
import { backoffMs } from '@waggle/core/loop'
import { keysFolder } from '@waggle/core/settings'
import { statement } from '@waggle/db'
import { isOnRoster, loadChannels, usableSigner } from '../admission/channel-state.ts'
import type { SessionPool } from '../sessions.ts'
import type { ReasonCode } from '../vocabulary.ts'
import type { Worker } from '../worker.ts'
import type { News } from './news.ts'

export interface Sender extends Pick<Worker, 'db' | 'settings' | 'log' | 'network'> {
  /** Only a process that can open signers has them. */
  sessions: SessionPool | null
}

interface Due {
  id: string
  alertId: string
  name: string
  tenant: string
  news: News[]
  sealedUrl: string | null
  channelId: string | null
  stamp: number | null
  attempts: number
  createdAt: Date
}

type Send = () => Promise<ReasonCode | null>

const WEBHOOK_TIMEOUT_MS = 10_000

const selectDue = statement<[canSign: boolean], Due>(`
  SELECT m.id, m."alertId", a.name, t.name AS tenant, m.news, a."sealedUrl", a."channelId", m.stamp, m.attempts, m."createdAt"
  FROM "AlertMessage" m JOIN "Alert" a ON a.id = m."alertId" JOIN "Tenant" t ON t.id = a."tenantId"
  WHERE m."availableAt" <= now() AND ($1 OR a."channelId" IS NULL) ORDER BY m."availableAt" LIMIT 50`)

const claim = statement<[id: string], { id: string }>(`
  UPDATE "AlertMessage" SET "availableAt" = now() + interval '1 minute', attempts = attempts + 1
  WHERE id = $1 AND "availableAt" <= now() RETURNING id`)

// A test is tried once. Anything else is tried until it goes, or its alert is changed.
const record = statement<[id: string, fault: string | null, seconds: number]>(`
  UPDATE "AlertMessage" SET fault = $2, "sentAt" = CASE WHEN $2::text IS NULL THEN now() END,
    "availableAt" = CASE WHEN $2::text IS NOT NULL AND news <> '[]' THEN now() + make_interval(secs => $3) END
  WHERE id = $1 AND "availableAt" IS NOT NULL`)

/** Sends the messages that are due and that this process has the keys for. */
export async function sendAlerts(sender: Sender): Promise<void> {
  const { db, log, sessions } = sender
  const sending = (await selectDue(db, sessions !== null)).map(async (message) => {
    const send =
      sessions && message.channelId ? () => post(sender, sessions, message) : webhookFor(sender, message)
    if (!send || (await claim(db, message.id)).length === 0) return
    const fault = await send()
    await record(db, message.id, fault, backoffMs(message.attempts + 1, 5000, 300_000) / 1000)
    if (fault && message.attempts === 0)
      log.warn('an alert could not be sent', { alert: message.alertId, fault })
  })
  await Promise.all(sending)
}

function textOf({ settings }: Sender, { tenant, news }: Due): string {
  const lines = news.length > 0 ? news.map(({ text }) => text) : ['This is a test. Nothing is wrong.']
  return [`Waggle alert (${tenant})`, ...lines, settings.WAGGLE_PUBLIC_URL].filter(Boolean).join('\n')
}

/** Null if this process lacks the key, which leaves the message to another. */
function webhookFor(sender: Sender, message: Due): Send | null {
  const { db, settings, network } = sender
  const { id, alertId, name, tenant, news, sealedUrl, createdAt } = message
  let url: string
  try {
    url = new Keyring(keysFolder(settings), ['alert']).open('alert', sealedUrl ?? '')
  } catch {
    return null
  }
  const conditions = news.map(({ text: _text, ...condition }) => condition)
  const body = { id, alert: name, tenant, at: createdAt, conditions, text: textOf(sender, message) }
  return async () => {
    // Picks up a rotation of the vault's keys.
    const resealed = (await currentSealer(db.prisma, 'alert'))(url)
    await db.prisma.alert.updateMany({ where: { id: alertId, sealedUrl }, data: { sealedUrl: resealed } })
    try {
      const response = await network.fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'idempotency-key': id },
        body: JSON.stringify(body),
        redirect: 'manual',
        signal: AbortSignal.timeout(WEBHOOK_TIMEOUT_MS),
      })
      await response.body?.cancel()
      return response.ok ? null : 'webhook_refused'
    } catch (error) {
      const { cause } = error as { cause?: Error }
      return cause?.name === 'AddressNotAllowed' ? 'address_not_allowed' : 'webhook_unreachable'
    }
  }
}

/** As one of the channel's agents. It tags nobody and replies to nothing, so it addresses no agent. */
async function post(sender: Sender, sessions: SessionPool, message: Due): Promise<ReasonCode | null> {
  const { db } = sender
  const [channel] = await loadChannels(db, [message.channelId ?? ''])
  if (!channel) return 'channel_unmapped'
  const signers = channel.rules.agents.flatMap(({ pubkey }) => usableSigner(channel, pubkey) ?? [])
  const from = signers.find(({ pubkey }) => isOnRoster(channel, pubkey)) ?? signers[0]
  if (!from) return 'signer_revoked'

  const borrowed = sessions.borrow(from)
  if (!borrowed) return 'signer_unreadable'
  const { session, release } = borrowed
  try {
    const { signer, clock, http } = session
    await http.info()
    // The same stamp gives the same id, so the relay keeps one copy however often it is sent.
    const isFresh = message.stamp !== null && clock.now() - message.stamp < CLOCK_WINDOW_SECONDS - 60
    const event = signer.sign({
      kind: Kind.message,
      created_at: (isFresh && message.stamp) || clock.now(),
      content: textOf(sender, message),
      tags: [
        ...placementTags(channel.uuid, null),
        ['waggle-alert', message.id],
        ...(signer.authTag ? [signer.authTag] : []),
      ],
    })
    const data = { eventId: event.id, stamp: event.created_at }
    await db.prisma.alertMessage.update({ where: { id: message.id }, data })
    await http.publish(event)
    return null
  } catch (error) {
    if (error instanceof RelayError) return error.fault
    throw error
  } finally {
    release()
  }
}
