import {
  ADVANCE,
  HOW_TO_DECIDE_GATE,
  INVOKE,
  parentOf,
  REPLY_MARKER,
  readDecision,
  readGateDecision,
  readReport,
} from '@waggle/bridge'
import { anchorOf, channelOf, tagValues, type VerifiedEvent } from '@waggle/buzz'
import { rightsToDecide } from '../actions/request-action.ts'
import { readRequest, type ShownRequest, showArguments } from '../actions/request-text.ts'
import type { Examination } from './examination.ts'
import type { Receipt, Received, Sent } from './shape.ts'

function checkReceived(
  exam: Examination,
  subject: string,
  { eventId, author, subject: name, mappingVersion }: Received,
): void {
  exam.check(
    subject,
    `is signed by ${name}`,
    () =>
      exam.mapping(mappingVersion).actor(author)?.subject === name && exam.event(eventId).pubkey === author,
  )
}

/** `thread` gives the root that it must hang under, unless it is at the top level. */
export function checkSent(exam: Examination, subject: string, sent: Sent, thread: () => string | null): void {
  const { eventId, agent, signer, retry, purpose, part, parts, messageId } = sent
  if (eventId === null && sent.state !== 'published') return
  const { mention, channel } = exam.receipt
  exam.check(
    subject,
    `is signed by ${agent}`,
    () =>
      exam.mappingVersions.some(({ version }) =>
        exam.mapping(version).document.agents.some(({ name, pubkey }) => name === agent && pubkey === signer),
      ) && exam.event(eventId).pubkey === signer,
  )
  exam.check(subject, 'bears the marker of this mention, in its channel and thread', () => {
    const event = exam.event(eventId)
    const anchor = anchorOf(event)
    const marker = [REPLY_MARKER, mention.eventId, retry, purpose, `${part}/${parts}`, messageId].join()
    const isPlaced = channelOf(event) === channel && (anchor?.parent ?? null) === sent.parentId
    return (
      isPlaced && event.tags.some((tag) => tag.join() === marker) && (!anchor || anchor.root === thread())
    )
  })
}

/** The root of the thread that the run speaks in. */
export function threadOf(exam: Examination): string | null {
  const { brief, mention } = exam.receipt
  return brief ? brief.eventId : (anchorOf(exam.event(mention.eventId))?.root ?? mention.eventId)
}

export function checkMention(exam: Examination): void {
  const { mention, channel, brief } = exam.receipt
  checkReceived(exam, 'Mention', mention)
  exam.check(
    'Mention',
    `is from someone whom mapping version ${mention.mappingVersion} let ask in its channel`,
    () =>
      exam.mapping(mention.mappingVersion).denial(channel, mention.author, true, INVOKE) === null &&
      channelOf(exam.event(mention.eventId)) === channel,
  )
  if (brief) checkSent(exam, 'Brief', brief, () => null)
}

type Decision = Receipt['decisions'][number]

/** What makes a decision count, which differs between an action and a phase gate. */
interface Terms {
  matter: string
  rights: string[]
  read(event: VerifiedEvent, agentName: string): string | null | undefined
  allows(decision: Received): boolean
}

const GATE: Terms = {
  matter: 'the phase gate',
  rights: [ADVANCE],
  read: ({ content }, agentName) => readGateDecision(content, agentName)?.decision,
  allows: () => true,
}

export function checkDecision(exam: Examination, entry: Decision): void {
  const { actionId, request, answer, decision } = entry
  const { actions, channel } = exam.receipt
  const action = actions.find(({ id }) => id === actionId)
  const terms = action ? checkAction(exam, action, entry) : GATE
  const subject = `Request for ${terms.matter}`
  checkSent(exam, subject, request, () => threadOf(exam))
  if (!action && request.eventId)
    exam.check(
      subject,
      'is about a gate',
      () => actionId === null && exam.event(request.eventId).content.endsWith(HOW_TO_DECIDE_GATE),
    )
  const title = `Decision on ${terms.matter}`
  if (answer) exam.check(title, 'names its event', () => decision !== null)
  if (!decision) return

  const { eventId, author, mappingVersion } = decision
  checkReceived(exam, title, decision)
  exam.check(title, `is a plain "${answer}" on that exact request`, () => {
    const event = exam.event(eventId)
    const agent = exam.mapping(mappingVersion).agentIn(channel, request.agent)
    return (
      answer !== null &&
      parentOf(event) === request.eventId &&
      terms.read(event, agent?.displayName ?? request.agent) === answer
    )
  })
  exam.check(title, `is by a person whom mapping version ${mappingVersion} entitled`, () => {
    const mapping = exam.mapping(mappingVersion)
    return (
      mapping.denial(channel, author, true, ...terms.rights) === null &&
      mapping.actor(author)?.kind === 'person' &&
      terms.allows(decision)
    )
  })
}

function checkAction(
  exam: Examination,
  action: Receipt['actions'][number],
  { request, answer }: Decision,
): Terms {
  const subject = `Request for ${action.action}`
  const shown = (): ShownRequest => readRequest(exam.event(request.eventId).content)
  exam.check(
    subject,
    'was approved if its action was sent',
    () => answer === 'approved' || !(action.dispatchedAt || ['observed', 'succeeded'].includes(action.state)),
  )
  if (request.eventId) {
    exam.check(
      subject,
      'showed that action with exactly its arguments',
      () =>
        request.purpose === 'approval' &&
        shown().action === action.action &&
        !(shown().isOnlyRecorded && action.dispatchedAt) &&
        shown().argumentsText === showArguments(exam.take('arguments', action.id).value),
    )
  }
  const [connector = '', name = ''] = action.action.split('.')
  return {
    matter: action.action,
    rights: rightsToDecide({ connector, action: name }),
    read: readDecision,
    allows: ({ author, mappingVersion }) =>
      (!action.dispatchedAt || mappingVersion === action.mappingVersion) &&
      (author !== exam.receipt.mention.author || !shown().isRequesterBarred),
  }
}

export function checkHandoff(
  exam: Examination,
  { delegate, delegateKey, request, answer, report, outsideReport }: Receipt['handoffs'][number],
): void {
  const subject = `Handoff to ${delegate}`
  checkSent(exam, subject, request, () => null)
  if (request.eventId)
    exam.check(subject, "is addressed to that delegate's key", () =>
      tagValues(exam.event(request.eventId), 'p').includes(delegateKey),
    )
  const title = `Report of ${delegate}`
  for (const part of report) checkSent(exam, title, { ...part, agent: delegate }, () => request.eventId)
  if (!outsideReport) return
  checkReceived(exam, title, outsideReport)
  exam.check(title, `says "${answer}" in the handoff's thread, from the key that was asked`, () => {
    const event = exam.event(outsideReport.eventId)
    return (
      event.pubkey === delegateKey &&
      anchorOf(event)?.root === request.eventId &&
      readReport(event.content) === answer
    )
  })
}
