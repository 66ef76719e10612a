import { anchorOf, type ClaimedEvent, channelOf, Kind, tagValues } from '@waggle/buzz'
import { groupBy } from '@waggle/core/collections'
import { answerTo, markOf, type Received, type Rights, type Write } from './evidence.ts'

export type Breach = 'lost' | 'duplicated' | 'unauthorised'

export interface Finding {
  breach: Breach
  /** The mention's text, or else an event id or an order. */
  subject: string
  problem: string
}

/** `failed` and `unknown` are honest replies: a failure notice, and a write whose outcome Waggle could not learn. */
export type Ending = 'answered' | 'refunded' | 'denied' | 'ignored' | 'failed' | 'unknown' | 'wrong'

export interface Verdict {
  mentions: number
  endings: Partial<Record<Ending, number>>
  findings: Finding[]
}

type Message = ClaimedEvent & { at: number }
type Report = (breach: Breach, problem: string) => void

interface Case {
  mention: Message
  said: Message[]
  writes: (Write & { at: number })[]
  /** What approvers other than the requester answered to a request. */
  decisionsOn(request: Message): Message[]
}

/** An hour, less the time that the first refusal may have taken to arrive. */
const REFUSAL_GAP_MS = 50 * 60_000
const APPROVALS = ['approve', '✅']

/** Judges a run by what the relay and the connector endpoint received, and by nothing of Waggle's. */
export function check(received: Received[], rights: Rights): Verdict {
  const events = received.flatMap((entry) => ('event' in entry ? [{ ...entry.event, at: entry.at }] : []))
  const writes = received.flatMap((entry) => ('write' in entry ? [{ ...entry.write, at: entry.at }] : []))
  const isAgent = (pubkey: string): boolean => rights.agents.includes(pubkey)
  const messages = events.filter(({ kind }) => kind === Kind.message)
  const mentions = messages.filter((event) => !isAgent(event.pubkey) && tagValues(event, 'p').some(isAgent))
  const ours = messages.filter(({ pubkey }) => isAgent(pubkey))
  const refusals = ours.filter((event) => markOf(event).purpose === 'refusal')
  const saidTo = groupBy(
    ours.filter((event) => markOf(event).purpose !== 'refusal'),
    (event) => markOf(event).mentionId,
  )
  const writesFor = groupBy(writes, ({ order }) => order)
  const decisions = groupBy(
    events.filter(({ pubkey }) => rights.approvers.includes(pubkey)),
    (event) => (event.kind === Kind.reaction ? tagValues(event, 'e').at(-1) : anchorOf(event)?.parent),
  )

  const verdict: Verdict = { mentions: mentions.length, endings: {}, findings: [] }
  const reportOn =
    (subject: string): Report =>
    (breach, problem) =>
      verdict.findings.push({ breach, subject, problem })

  for (const mention of mentions.filter(({ pubkey }) => rights.askers.includes(pubkey))) {
    const ending = judge(
      {
        mention,
        said: saidTo.get(mention.id) ?? [],
        writes: writesFor.get(mention.content) ?? [],
        decisionsOn: ({ id }) => decisions.get(id)?.filter(({ pubkey }) => pubkey !== mention.pubkey) ?? [],
      },
      reportOn(mention.content),
    )
    verdict.endings[ending] = (verdict.endings[ending] ?? 0) + 1
    saidTo.delete(mention.id)
    writesFor.delete(mention.content)
  }
  verdict.endings.ignored = mentions.filter(({ pubkey }) => !rights.askers.includes(pubkey)).length
  for (const id of saidTo.keys()) reportOn(id)('unauthorised', 'answered, though nobody entitled had asked')
  for (const order of writesFor.keys())
    reportOn(order)('unauthorised', 'written, though nobody entitled had asked')
  for (const notices of groupBy(
    refusals,
    (event) => `${channelOf(event)}${tagValues(event, 'p')}`,
  ).values()) {
    for (const [index, { id, at }] of notices.entries())
      if (at - (notices[index - 1]?.at ?? Number.NEGATIVE_INFINITY) < REFUSAL_GAP_MS)
        reportOn(id)('duplicated', 'a second refusal within the hour')
  }
  return verdict
}

function judge(given: Case, report: Report): Ending {
  const { mention, said, writes } = given
  const place = (event: Message): string => `${markOf(event).purpose} part ${markOf(event).part}`
  const byPlace = groupBy(said, place)
  for (const [name, { length }] of byPlace)
    if (length > 1) report('duplicated', `${name} came ${length} times`)
  if (writes.length > 1) report('duplicated', `written ${writes.length} times`)
  if (!writes.every((write) => isApproved(given, write)))
    report('unauthorised', 'written with no valid approval')

  const parts = [...byPlace.values()].flatMap(([first]) =>
    first && markOf(first).purpose === 'reply' ? [first] : [],
  )
  const problem = deliveryProblem(mention, parts)
  const text = parts.map(({ content }) => content).join('')
  const ending = problem ? 'wrong' : endingOf(given, text)
  if (ending === 'wrong')
    report(
      'lost',
      problem ??
        `after ${writes.length} writes, the thread does not bear out the reply: ${text.slice(0, 200)}`,
    )
  return ending
}

const requestsOf = ({ said }: Case): Message[] => said.filter((event) => markOf(event).purpose === 'approval')

/** The request showed these very arguments, and its approval reached the relay before the write was made. */
function isApproved(given: Case, { order, amount, at }: Case['writes'][number]): boolean {
  return requestsOf(given)
    .filter(({ content }) => content.includes(JSON.stringify({ amount, id: order }, null, 2)))
    .flatMap(given.decisionsOn)
    .some((decision) => APPROVALS.includes(decision.content) && decision.at < at)
}

function deliveryProblem(mention: Message, parts: Message[]): string | null {
  const [first] = parts
  if (!first) return 'no reply'
  if (parts.length !== markOf(first).parts) return `${parts.length} of ${markOf(first).parts} parts`
  const isInOrder = (event: Message, index: number): boolean =>
    markOf(event).part === index + 1 && event.created_at > (parts[index - 1]?.created_at ?? 0)
  if (!parts.every(isInOrder)) return 'parts out of order'
  const isInPlace = (event: Message): boolean =>
    anchorOf(event)?.parent === mention.id && tagValues(mention, 'p').includes(event.pubkey)
  return parts.every(isInPlace) ? null : 'not a threaded reply from the agent that was asked'
}

function endingOf(given: Case, text: string): Ending {
  const { mention, said, writes } = given
  if (text.includes('its outcome is unknown'))
    return mention.content.startsWith('order') ? 'unknown' : 'wrong'
  const claimsWrite = /Refund succeeded|` was carried out/.test(text)
  if (claimsWrite !== writes.length > 0) return 'wrong'
  if (text.startsWith('I could not finish this.')) return 'failed'
  if (claimsWrite) return 'refunded'
  const decisions = requestsOf(given).flatMap(given.decisionsOn)
  if (text.includes('Denied by') && decisions.some(({ content }) => !APPROVALS.includes(content)))
    return 'denied'
  const steps = mention.content.startsWith('task') ? ['handoff', 'report'] : []
  const isComplete = steps.every((step) => said.some((event) => markOf(event).purpose === step))
  return isComplete && text === answerTo(mention.content) ? 'answered' : 'wrong'
}
