import { setAlert, setAlertInput } from '@waggle/bridge'
import { RANGE_NAMES } from '@waggle/bridge/operations/terms'
import type { TestRelay } from '@waggle/test-relay'
import { appRouter } from '@waggle/web/api'
import { applyConnector } from '@waggle/workflow'
import { z } from 'zod'
import { checkAlerts } from '../../packages/bridge/src/alerts/check-alerts.ts'
import { appFiles } from '../../tests/support/app-files.ts'
import { serveOnLoopback } from '../../tests/support/loopback.ts'
import { CHANNEL_IDS, PERSON } from '../pipeline/cast.ts'
import type { Defer } from '../scope.ts'
import { addArtifacts } from './artifacts.ts'
import { AGENT, MAPPING } from './history.ts'
import type { Product } from './product.ts'
import type { Action } from './timing.ts'

type Values = Record<string, unknown>
type Procedure = { _def: { type: string; inputs: z.ZodType[] } }

export interface Requests {
  queries: Record<string, Action>
  pages: Record<string, Action>
  /** Each page's address, by its pattern. `others` replace parts of the path. */
  addresses(others?: Values): Record<string, string>
}

/** Gives every query something to read, and returns what to ask for. */
async function furnish(defer: Defer, { host, api }: Product, relay: TestRelay): Promise<Known> {
  const { prisma } = host.db
  const { id: projectId } = await prisma.project.findFirstOrThrow()
  await addArtifacts(host, projectId, 10)
  const url = await serveOnLoopback(defer, (request, response) =>
    request.resume().on('end', () => response.end()),
  )
  await setAlert(host, setAlertInput.parse({ name: 'on-call', url }))
  const order = { description: 'Looks up an order.', access: 'read', method: 'GET', path: '/order' }
  const connector = { name: 'shop', transport: { type: 'http', url }, actions: { order } }
  await applyConnector(host, { source: JSON.stringify(connector) })
  const lead = { subject: 'lead', pubkey: PERSON.pubkey }
  await api.engagements.advance.mutate({ engagement: { name: 'study', relay: relay.url, lead } })

  // Halfway back through the history.
  const where = { state: 'done', createdAt: { lt: new Date(Date.now() - 15 * 86_400_000) } } as const
  const run = await prisma.run.findFirstOrThrow({ where, orderBy: { id: 'desc' }, include: { inbox: true } })
  // Its receipt names who signed each message, and the history has no signers.
  const { id: signerId } = await prisma.signer.findFirstOrThrow({ orderBy: { id: 'asc' } })
  await prisma.outboxPart.updateMany({ where: { inboxId: run.inboxId }, data: { signerId } })
  const { eventId: event } = run.inbox
  const { channelId: channel } = run
  const filters = [{}, { cursor: run.id }, { search: event }, { until: run.createdAt.toISOString() }]
  return {
    fields: {
      projectId,
      event,
      id: run.id,
      evidenceId: (await prisma.evidence.findFirstOrThrow()).id,
      artifactId: 'artifact-0',
      channel: 'channel-0',
      channelId: CHANNEL_IDS[0],
      credential: AGENT,
      relay: relay.url,
      methodId: 'five-whys',
      kind: 'journey-map',
      query: 'blueprint',
      token: 'unknown',
    },
    variants: {
      'audit.list': [{}, { search: 'nobody' }],
      'audit.export': [{ format: 'jsonl' }],
      'connectors.get': [{ name: 'shop' }],
      'deadLetters.list': [...filters, { state: 'dismissed' }, { reason: 'model_unavailable' }],
      'engagements.get': [{ name: 'study' }],
      'governance.actions': [...filters, { state: 'failed' }],
      'governance.asks': [{ kind: 'approval' }, { kind: 'approval', state: 'answered' }, { kind: 'handoff' }],
      'inbox.get': [{ id: run.inboxId }],
      'inbox.list': [...filters, { channel }, { state: 'ignored' }, { reason: 'actor_unmapped' }],
      'mappings.get': [{ name: MAPPING }],
      'operations.activity': RANGE_NAMES.map((range) => ({ range })),
      'outbox.list': [...filters, { channel }, { state: 'pending' }, { state: 'undeliverable' }],
      'runs.list': [...filters, { channel }, { state: 'queued' }, { state: 'escalated' }],
      'workflows.get': [{ name: 'assistant' }],
      '/buzz/mappings/[name]': [{ name: MAPPING }],
      '/buzz/mappings/[name]/edit': [{ name: MAPPING }],
      '/connectors/[name]': [{ name: 'shop' }],
      '/inbox/[id]': [{ id: run.inboxId }],
      '/workflows/[name]': [{ name: 'assistant' }],
    },
  }
}

interface Known {
  /** For any required field or part of a path with that name. */
  fields: Values
  /** The ways to ask for a query or page, where `fields` is not enough. */
  variants: Record<string, Values[]>
}

const get =
  (url: string, headers: Record<string, string>): Action =>
  async () => {
    const response = await fetch(url, { headers, redirect: 'manual' })
    const text = await response.text()
    if (!response.ok || text.includes('NEXT_HTTP_ERROR_FALLBACK'))
      throw new Error(`${url} answered ${response.status}: ${text.slice(0, 300)}`)
  }

/** Every query of the router and every page of the app. One that needs a value that is not known fails the measure. */
export async function everyRequest(defer: Defer, product: Product, relay: TestRelay): Promise<Requests> {
  const { url, cookie, host, metricsToken } = product
  const { fields, variants } = await furnish(defer, product, relay)
  const addresses: Requests['addresses'] = (others) => {
    const pages = appFiles().filter(({ kind }) => kind === 'page')
    const addressOf = (path: string): string => {
      const values = { ...fields, ...variants[path]?.[0], ...others }
      return url + path.replace(/\[(\w+)\]/g, (_, name: string) => `${values[name]}`)
    }
    return Object.fromEntries(pages.map(({ path }) => [path, addressOf(path)]))
  }
  const requests: Requests = { queries: {}, pages: {}, addresses }

  for (const [name, { _def }] of Object.entries(
    appRouter._def.procedures as unknown as Record<string, Procedure>,
  )) {
    if (_def.type !== 'query') continue
    const { required = [] } = z.toJSONSchema(_def.inputs[0] ?? z.object(), {
      io: 'input',
      unrepresentable: 'any',
    })
    for (const variant of variants[name] ?? [{}]) {
      const input = { ...Object.fromEntries(required.map((field) => [field, fields[field]])), ...variant }
      // Ids and times differ from one history to the next, and the label must not.
      const label = Object.entries(variant).map(([key, value]) =>
        `${value}`.length < 20 ? `${key}=${value}` : key,
      )
      const search = new URLSearchParams({ input: JSON.stringify(input) })
      requests.queries[[name, ...label].join(' ')] = get(`${url}/api/trpc/${name}?${search}`, { cookie })
    }
  }
  requests.queries['metrics scrape'] = get(`${url}/metrics`, { authorization: `Bearer ${metricsToken}` })
  requests.queries['alerts check'] = async () => {
    await host.db.pool.query(`DELETE FROM "AlertMessage"; UPDATE "Alert" SET "checkedAt" = 'epoch'`)
    await checkAlerts(host)
  }

  for (const [path, address] of Object.entries(addresses()))
    requests.pages[path] = get(address, path === '/signin' ? {} : { cookie })
  return requests
}
