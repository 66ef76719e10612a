import { type Filter, MAX_PAGE_SIZE, type RelaySession } from '@waggle/buzz'
import type { Census, FollowedChannel } from './followed-channel.ts'

/** A message that is stamped further back than this when it arrives costs a whole pass. */
const SETTLING_SECONDS = 5
/** A deletion and a late message can cancel out in a count, so a whole pass is still what moves a cursor. */
const WHOLE_EVERY_SECONDS = 300
/** Short pages keep replies going meanwhile, but each is a request from the key's quota. */
const SHORTEST_PAGE = 100
const MOST_SHORT_PAGES = 40

export interface PassPlan {
  /** Narrows the pass to what is new, if the relay's count shows that nothing older has changed. */
  onlyNew: Filter | null
  /** Holds for the next pass, once this one has covered the channels. */
  census: Census | null
}

const WHOLE_PASS: PassPlan = { onlyNew: null, census: null }

/** Spares busy channels from reading their whole overlap at every pass. A relay that fails to count is read as ever. */
export async function planPass(
  session: RelaySession,
  channels: FollowedChannel[],
  kinds: number[],
): Promise<PassPlan> {
  return channels.some(({ isBusy }) => isBusy)
    ? planByCounts(session, channels, kinds).catch(() => WHOLE_PASS)
    : WHOLE_PASS
}

async function planByCounts(
  { http, clock }: RelaySession,
  channels: FollowedChannel[],
  kinds: number[],
): Promise<PassPlan> {
  const now = clock.now()
  const filter = {
    kinds,
    '#h': channels.map(({ state }) => state.uuid),
    since: Math.min(...channels.map((channel) => channel.since(clock.offsetSeconds))),
    until: now - SETTLING_SECONDS,
  }
  // Counted first, so that whatever it includes is either read by this pass or shows in the count below.
  const census = { filter, count: await http.count(filter) }

  const last = channels[0]?.census
  const mayNarrow = (channel: FollowedChannel): boolean =>
    channel.census === last && !channel.isHeldBack && now - (channel.state.cursor ?? 0) < WHOLE_EVERY_SECONDS
  if (!last || !channels.every(mayNarrow) || (await http.count(last.filter)) !== last.count)
    return { onlyNew: null, census }
  const limit = Math.max(SHORTEST_PAGE, Math.ceil((census.count - last.count) / MOST_SHORT_PAGES))
  return { onlyNew: { since: last.filter.until + 1, limit: Math.min(limit, MAX_PAGE_SIZE) }, census }
}
