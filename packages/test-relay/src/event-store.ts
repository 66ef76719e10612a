import { type ClaimedEvent, type Filter, tagValues, verifyEvent } from '@waggle/buzz'
import { isAppliedBeforeLimit, matcher, type Row, tagKeysOf } from './filters.ts'

export type CanRead = (channelId: string | null) => boolean
type Position = Pick<ClaimedEvent, 'created_at' | 'id'>

/** The order of every query's answer. */
export const newestFirst = (a: Position, b: Position): number =>
  b.created_at - a.created_at || Number(a.id > b.id) - Number(a.id < b.id)

/** Rows by key. Each list is kept in reverse answer order, so that most arrivals go near its end. */
class Index<Key> {
  readonly lists = new Map<Key, Row[]>()

  get(key: Key): Row[] {
    return this.lists.get(key) ?? []
  }

  add(key: Key, row: Row): void {
    const list = this.get(key)
    list.splice(countAfter(list, row.event), 0, row)
    this.lists.set(key, list)
  }
}

/** How many of the list's rows an answer puts after this position. */
function countAfter(list: readonly Row[], position: Position): number {
  let [low, high] = [0, list.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (newestFirst((list[middle] as Row).event, position) > 0) low = middle + 1
    else high = middle
  }
  return low
}

export class EventStore {
  /** Each row that has not been deleted, with its place in the order of arrival. */
  readonly #arrivals = new Map<Row, number>()
  #count = 0
  readonly #byId = new Index<string>()
  readonly #byTarget = new Index<string>()
  readonly #byAuthorAndKind = new Index<string>()
  readonly #byChannelAndKind = new Map<string | null, Index<number>>()

  add(row: Row): void {
    const { event, channelId } = row
    this.#arrivals.set(row, this.#count++)
    this.#byId.add(event.id, row)
    for (const target of new Set(tagValues(event, 'e'))) this.#byTarget.add(target, row)
    this.#byAuthorAndKind.add(`${event.pubkey} ${event.kind}`, row)
    const byKind = this.#byChannelAndKind.get(channelId) ?? new Index()
    byKind.add(event.kind, row)
    this.#byChannelAndKind.set(channelId, byKind)
  }

  delete(id: string): void {
    for (const row of this.#byId.get(id)) this.#arrivals.delete(row)
  }

  /** Passes over a forgery that borrows the id, which must not keep the real event out. */
  getEvenIfDeleted(id: string): Row | undefined {
    return this.#byId.get(id).find((row) => !row.isInjected || verifyEvent(row.event))
  }

  get(id: string): Row | undefined {
    const row = this.getEvenIfDeleted(id)
    return row && this.#arrivals.has(row) ? row : undefined
  }

  /** One page, as the relay would answer. */
  query(filter: Filter, limit: number, canRead?: CanRead): Row[] {
    return this.select(filter, limit, canRead).filter(matcher(filter))
  }

  /** What the relay's database returns. It goes by where an event is stored, and tests only some tags. */
  select(filter: Filter, limit: number, canRead: CanRead = () => true): Row[] {
    const earlyTags = tagKeysOf(filter).filter((key) => isAppliedBeforeLimit(filter, key))
    const matches = matcher(filter, earlyTags)
    const isWanted = (channelId: string | null): boolean =>
      canRead(channelId) && (filter['#h']?.includes(channelId ?? '') ?? true)
    const cursor = { created_at: filter.until ?? Number.MAX_VALUE, id: filter.before_id ?? '' }
    let page: Row[] = []
    for (const list of this.#candidates(filter)) {
      // Once the page is full, only what comes before its last row can get in.
      const last = page[limit - 1]
      const end = last ? countAfter(list, last.event) : 0
      const found: Row[] = []
      for (let index = countAfter(list, cursor) - 1; index >= end && found.length < limit; index--) {
        const row = list[index] as Row
        if (row.event.created_at < (filter.since ?? 0)) break
        if (this.#arrivals.has(row) && matches(row) && isWanted(row.channelId)) found.push(row)
      }
      if (found.length > 0)
        page = [...new Set([...page, ...found])].sort((a, b) => newestFirst(a.event, b.event)).slice(0, limit)
    }
    return page
  }

  /** Every match, in the order of arrival. */
  all(filter: Filter): ClaimedEvent[] {
    const arrival = (row: Row): number => this.#arrivals.get(row) ?? 0
    return this.query(filter, filter.limit ?? Number.POSITIVE_INFINITY)
      .sort((a, b) => arrival(a) - arrival(b))
      .map((row) => row.event)
  }

  #candidates(filter: Filter): Row[][] {
    if (filter.ids) return filter.ids.map((id) => this.#byId.get(id))
    if (filter['#e']) return filter['#e'].map((id) => this.#byTarget.get(id))
    const { authors, kinds } = filter
    if (authors && kinds && !filter['#h'])
      return authors.flatMap((author) => kinds.map((kind) => this.#byAuthorAndKind.get(`${author} ${kind}`)))
    const channelIds = filter['#h'] ?? [...this.#byChannelAndKind.keys()]
    return channelIds
      .flatMap((channelId) => this.#byChannelAndKind.get(channelId) ?? [])
      .flatMap((byKind) => kinds?.map((kind) => byKind.get(kind)) ?? [...byKind.lists.values()])
  }
}
