import { randomUUID } from 'node:crypto'
import { sha256Hex } from '@waggle/core/ids'
import { withDeadline } from '@waggle/core/loop'
import { readAtMost } from '@waggle/core/streams'
import { z } from 'zod'
import { Kind, MAX_PAGE_SIZE } from './constants.ts'
import { type ClaimedEvent, type Filter, parseEvent, type VerifiedEvent } from './events.ts'
import { HEX_64 } from './identifiers.ts'
import type { Quota } from './quota.ts'
import type { RelayClock } from './relay-clock.ts'
import { asRelayError, RelayError, refusalFrom } from './relay-error.ts'
import type { Signer } from './signer.ts'

export interface RelayInfo {
  /** The key that signs rosters. NIP-11 calls it `self`. */
  relayKey: string
  enforcesMembership: boolean
}

interface RelayHttpOptions {
  url: URL
  signer: Signer
  clock: RelayClock
  quota: Quota
  fetch: typeof fetch
  signal: AbortSignal
}

const TIMEOUT_MS = 30_000
/** A full page of the largest events would be 500 MB, so an answer past this is asked for again in smaller pieces. */
const MAX_ANSWER_BYTES = 32_000_000
const TOO_LARGE = Symbol('too large')
const MEMBERSHIP_NIP = 43
const infoSchema = z.object({
  self: z.string().regex(HEX_64),
  supported_nips: z.array(z.unknown()).default([]),
})
const countSchema = z.object({ count: z.int() })
const receiptSchema = z.object({ accepted: z.boolean(), message: z.string() })

/** The relay's HTTP side: NIP-11, and queries and writes signed under NIP-98. */
export class RelayHttp {
  readonly #origin: string

  constructor(private readonly options: RelayHttpOptions) {
    this.#origin = options.url.origin.replace(/^ws/, 'http')
  }

  async info(): Promise<RelayInfo> {
    const info = infoSchema.safeParse(
      await this.#request('/', { headers: { accept: 'application/nostr+json' } }),
    )
    if (!info.success) throw new RelayError('no_relay_key', 'the NIP-11 document has no `self` key')
    return { relayKey: info.data.self, enforcesMembership: info.data.supported_nips.includes(MEMBERSHIP_NIP) }
  }

  /** One page. A channel that the key cannot read gives no rows and no error. */
  async query(filters: readonly Filter[]): Promise<ClaimedEvent[]> {
    const rows = await this.#rows(filters)
    if (rows) return eventsIn(rows)
    const [only] = filters
    if (only && filters.length === 1)
      return this.query([{ ...only, limit: fewerThan(only.limit ?? MAX_PAGE_SIZE) }])
    const half = filters.length >> 1
    return [...(await this.query(filters.slice(0, half))), ...(await this.query(filters.slice(half)))]
  }

  /** Every match, newest page first, in pages of the filter's limit. The relay must apply all of it before that limit. */
  async *pages(filter: Filter): AsyncGenerator<ClaimedEvent[]> {
    const pageSize = filter.limit ?? MAX_PAGE_SIZE
    for (let cursor: Filter = {}, limit = pageSize; ; ) {
      const rows = await this.#rows([{ ...filter, ...cursor, limit }])
      if (!rows) {
        limit = fewerThan(limit)
        continue
      }
      const events = eventsIn(rows)
      yield events
      // The relay cuts a page and only then drops rows such as those with `h` in capitals, so a page that is
      // somewhat short may not be the last. Asking until one is empty would double the cost of every small query.
      if (rows.length < limit / 10) return
      limit = Math.min(pageSize, limit * 2)
      const last = events.at(-1)
      if (!last || last.id === cursor.before_id)
        throw new RelayError('relay_error', 'paging does not advance')
      cursor = { until: last.created_at, before_id: last.id }
    }
  }

  async queryAll(filter: Filter): Promise<ClaimedEvent[]> {
    const events: ClaimedEvent[] = []
    for await (const page of this.pages(filter)) events.push(...page)
    return events
  }

  async count(filter: Filter): Promise<number> {
    const answer = countSchema.safeParse(await this.#post('/count', [filter])).data
    if (!answer) throw new RelayError('relay_error', 'a count was not answered with a number')
    return answer.count
  }

  async publish(event: VerifiedEvent): Promise<void> {
    const receipt = receiptSchema.safeParse(await this.#post('/events', event)).data
    if (!receipt) throw new RelayError('relay_error', 'an event was not answered with a receipt')
    if (!receipt.accepted) throw refusalFrom(receipt.message)
  }

  /** Joins a closed community. Claiming again as a member changes nothing. */
  async claimInvite(code: string): Promise<void> {
    await this.#post('/api/invites/claim', { code })
  }

  /** Null if the answer is too large. */
  async #rows(filters: readonly Filter[]): Promise<unknown[] | null> {
    const rows = await this.#post('/query', filters)
    if (rows === TOO_LARGE) return null
    if (!Array.isArray(rows)) throw new RelayError('relay_error', 'a query was not answered with a list')
    return rows
  }

  async #post(path: string, payload: unknown): Promise<unknown> {
    const { quota, clock, signal } = this.options
    const body = JSON.stringify(payload)
    for (;;) {
      const offset = clock.offsetSeconds
      try {
        const send = (): Promise<unknown> =>
          this.#request(path, { method: 'POST', body, headers: this.#authorisation(path, body) })
        return await quota.spend(send, signal)
      } catch (error) {
        const { fault } = asRelayError(error)
        const learnedTheTime = fault === 'auth_failed' && Math.abs(clock.offsetSeconds - offset) > 30
        if (fault !== 'rate_limited' && !learnedTheTime) throw asRelayError(error)
      }
    }
  }

  #authorisation(path: string, body: string): Record<string, string> {
    const { signer, clock } = this.options
    const tags = [
      ['u', this.#origin + path],
      ['method', 'POST'],
      ['payload', sha256Hex(body)],
      // The relay accepts a token once, and equal requests in one second would share an id.
      ['nonce', randomUUID()],
    ]
    const token = signer.sign({ kind: Kind.httpAuth, created_at: clock.now(), tags, content: '' })
    return {
      'content-type': 'application/json',
      authorization: `Nostr ${Buffer.from(JSON.stringify(token)).toString('base64')}`,
      ...(signer.authTag && { 'x-auth-tag': JSON.stringify(signer.authTag) }),
    }
  }

  #request(path: string, init: RequestInit): Promise<unknown> {
    const { fetch, clock, signal: closing } = this.options
    return withDeadline(closing, TIMEOUT_MS, async (signal) => {
      const sentAt = Date.now()
      const response = await fetch(this.#origin + path, { ...init, redirect: 'error', signal })
      clock.observe(response.headers.get('date'), sentAt)
      const text = (await readAtMost(response.body ?? [], MAX_ANSWER_BYTES))?.toString()
      if (text === undefined) return TOO_LARGE
      if (response.ok) return JSON.parse(text)
      const reason = /"error":\s*"([^"]*)/.exec(text)?.[1] ?? text.slice(0, 200)
      throw refusalFrom(reason, response.status >= 500 || response.status === 429 ? 'relay_error' : 'refused')
    }).catch((error: unknown) => {
      throw asRelayError(error)
    })
  }
}

const eventsIn = (rows: unknown[]): ClaimedEvent[] => rows.flatMap((row) => parseEvent(row) ?? [])

function fewerThan(limit: number): number {
  if (limit <= 1) throw new RelayError('relay_error', 'a single event is larger than a relay may store')
  return Math.ceil(limit / 8)
}
