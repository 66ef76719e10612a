import { type ClaimedEvent, type Filter, HEX_64, MAX_PAGE_SIZE, normaliseHost } from '@waggle/buzz'
import { Hono, type HonoRequest } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { z } from 'zod'
import { admit, readHttpProof } from './admission.ts'
import { readEvent } from './client-frames.ts'
import type { Community } from './community.ts'
import { type Context, receiveEvent, UNKNOWN_HOST } from './context.ts'
import type { CanRead } from './event-store.ts'
import { filtersSchema, namesTooManyChannels, pageSize, passesPersonalGate, type Row } from './filters.ts'
import { isEphemeral } from './ingest.ts'
import { Invites } from './invites.ts'
import { Kind, Limit, parseJson, Rejection, reject } from './protocol.ts'

const REPLAY_MEMORY_SECONDS = 120
const MEMBERSHIP_NIP = 43

function relayInfo({ signer, requiresMembership }: Community): object {
  const nips = [1, 10, 11, 16, 25, 29, 33, 42]
  return {
    name: 'Stand-in relay',
    description: 'A loopback stand-in for a Buzz relay',
    self: signer.pubkey,
    pubkey: null,
    contact: null,
    supported_nips: requiresMembership ? [...nips, MEMBERSHIP_NIP] : nips,
    limitation: {
      max_message_length: Limit.frameBytes,
      max_subscriptions: Limit.subscriptions,
      max_filters: Limit.filters,
      max_limit: MAX_PAGE_SIZE,
      max_subid_length: Limit.subscriptionIdBytes,
      auth_required: true,
      payment_required: false,
      restricted_writes: true,
    },
  }
}

/** NIP-11 and the NIP-98 bridge. A browser that asks for `/` falls through to `pages`. */
export function httpRoutes(context: Context, pages: Hono | undefined): Hono {
  const { community, faults, limiter, stats } = context
  const { store } = community
  const invites = new Invites(community)
  const usedProofs = new Map<string, number>()

  async function authenticate(request: HonoRequest): Promise<{ proof: ClaimedEvent; payload: unknown }> {
    const body = await request.text()
    const url = `http://${context.host}${request.path}`
    const proof = readHttpProof(context, request.header('authorization'), { url, body })
    const refusal = limiter.hit('httpPerMinute', proof.pubkey)
    if (refusal) {
      stats.otherQuotaRefusals++
      reject(refusal, 429)
    }
    for (const [id, usedAt] of usedProofs) {
      if (usedAt > community.now() - REPLAY_MEMORY_SECONDS) break
      usedProofs.delete(id)
    }
    if (usedProofs.has(proof.id)) reject('NIP-98: replay detected', 401)
    usedProofs.set(proof.id, community.now())
    return { proof, payload: parseJson(body) }
  }

  async function authorise(request: HonoRequest): Promise<{ pubkey: string; payload: unknown }> {
    const { proof, payload } = await authenticate(request)
    const authTag = z.array(z.string()).safeParse(parseJson(request.header('x-auth-tag') ?? '')).data
    if (!admit(community, proof, authTag)) reject('relay_membership_required', 403)
    return { pubkey: proof.pubkey, payload }
  }

  async function search(
    request: HonoRequest,
    find: (filter: Filter, canRead: CanRead) => Row[],
  ): Promise<Row[]> {
    const { pubkey, payload } = await authorise(request)
    const filters =
      filtersSchema.safeParse(payload).data ?? reject('invalid filters: expected a list of filters')
    if (namesTooManyChannels(filters)) reject('too many explicit channels')
    if (!filters.every((filter) => passesPersonalGate(filter, pubkey)))
      reject('restricted: p-gated kinds require #p tag matching your pubkey', 403)
    if (filters.some((filter) => filter.before_id && !HEX_64.test(filter.before_id)))
      reject('before_id must be a 64-char hex event id')
    if (filters.some((filter) => filter.before_id && filter.until === undefined))
      reject('before_id requires until to be set')
    if (faults.failsQueries) reject('error: internal server error', 500)
    const canRead = (channelId: string | null): boolean => community.canAccess(pubkey, channelId)
    return filters.flatMap((filter) => find(filter, canRead))
  }

  function accept(payload: unknown, sender: string): object {
    const event = readEvent(payload) ?? reject('invalid event JSON: not a signed event')
    if (event.kind === Kind.presence) reject(`invalid: kind ${event.kind} is only accepted via WebSocket`)
    if (isEphemeral(event.kind)) reject('restricted: unknown event kind')
    try {
      return { event_id: event.id, accepted: true, message: receiveEvent(context, event, sender) }
    } catch (error) {
      if (!(error instanceof Rejection) || error.status !== 200) throw error
      return { event_id: event.id, accepted: false, message: error.message }
    }
  }

  const app = new Hono()
  app.onError((error, c) => {
    if (error instanceof Rejection)
      return c.json({ error: error.message.replace(/^error: /, '') }, error.status)
    return c.json({ error: 'internal server error' }, 500)
  })
  app.get('/info', (c) => c.json(relayInfo(community)))
  app.get('/', (c, next) =>
    pages && !c.req.header('accept')?.includes('nostr+json')
      ? next()
      : Promise.resolve(c.json(relayInfo(community))),
  )
  const limitBody = bodyLimit({
    maxSize: Limit.bodyBytes,
    onError: (c) => c.text('length limit exceeded', 413),
  })
  // It makes a stream of every body, which is most of the cost of a small request.
  app.use((c, next) =>
    Number(c.req.header('content-length')) <= Limit.bodyBytes ? next() : limitBody(c, next),
  )
  app.use(async (c, next) =>
    normaliseHost(c.req.header('host') ?? '') === context.host
      ? next()
      : c.json({ error: UNKNOWN_HOST }, 404),
  )
  app.post('/query', async (c) => {
    const rows = await search(c.req, (filter, canRead) => store.query(filter, pageSize(filter), canRead))
    context.stats.queriedEvents += rows.length
    return c.body(`[${rows.map((row) => row.json).join(',')}]`, 200, { 'content-type': 'application/json' })
  })
  app.post('/count', async (c) => {
    const rows = await search(c.req, (filter, canRead) =>
      store.select(filter, Number.POSITIVE_INFINITY, canRead),
    )
    return c.json({ count: rows.length })
  })
  app.post('/events', async (c) => {
    const { pubkey, payload } = await authorise(c.req)
    const receipt = faults.swallowsEvents ? undefined : accept(payload, pubkey)
    return receipt && !faults.dropsAcks ? c.json(receipt) : new Promise<never>(() => {})
  })
  app.post('/api/invites', async (c) => {
    const { proof, payload } = await authenticate(c.req)
    const code = invites.mint(proof.pubkey, payload)
    return c.json({ code, url: `http://${context.host}/invite/${code}` })
  })
  app.post('/api/invites/claim', async (c) => {
    const { proof, payload } = await authenticate(c.req)
    return c.json({ status: invites.claim(proof.pubkey, payload) })
  })
  return pages ? app.route('/', pages) : app
}
