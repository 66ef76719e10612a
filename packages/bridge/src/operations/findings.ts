// Safe for the browser.
import type { Reason, WorkerRole } from '../vocabulary.ts'
import type { Report } from './health.ts'
import { type ExplainedReason, explainReason } from './terms.ts'

const finding = (label: string, explanation: string, fix: string): Reason => ({ label, explanation, fix })
const NOTHING_TO_DO = 'Nothing needs doing.'
const startRole = (role: WorkerRole): string => `Start \`waggle up\`, or \`waggle worker --role ${role}\`.`

/** What can be wrong that no row records: it is worked out when someone asks. */
const FINDINGS = {
  no_intake: finding(
    'No intake worker',
    'No intake process is reporting, so no channel is being read. Mentions are caught up on later.',
    startRole('intake'),
  ),
  no_runner: finding(
    'No runner',
    'No runner process is reporting, so runs stay queued.',
    startRole('runner'),
  ),
  no_publisher: finding(
    'No publisher',
    'No publisher process is reporting, so replies stay in the outbox.',
    startRole('publisher'),
  ),
  no_canvas: finding(
    'No canvas worker',
    "No canvas process is reporting, so the Canvas of a project's channel falls behind its records.",
    startRole('canvas'),
  ),
  no_mapping: finding(
    'Nothing is mapped',
    'No active mapping connects a channel, so there is no relay to ask.',
    'An administrator can connect one in the dashboard, or with `waggle mapping apply`.',
  ),
  not_on_relay: finding(
    'Not found',
    "No mapped agent's key can see a message with this id. It may be deleted, in another community, or in a private channel that no agent is in.",
    'Check the id, and that the agent is in the channel in Buzz.',
  ),
  forged: finding(
    'Forged',
    'The id or the signature does not match the message, so Waggle dropped it.',
    'Tell whoever runs the relay: it should never have stored this.',
  ),
  not_addressed: finding(
    'Not addressed to an agent',
    "It neither tags an agent of this channel nor is a person's direct reply to one. A name typed as plain text tags nobody.",
    'Ask again, and pick the agent from the list that opens at @.',
  ),
  not_read_yet: finding(
    'Not read yet',
    'The channel is being read, and Waggle has not stored this message.',
    'Check again in half a minute, after the next pass. An agent has to tag the agent that it replies to.',
  ),
  reader_not_reported: finding(
    'Reader not reported',
    'No intake process has reported on this channel.',
    'Check that an intake worker is running. It catches up by itself.',
  ),
  channel_paused: finding(
    'Channel paused',
    'Mentions are stored, and their runs stay queued.',
    'Resume the channel, and they run in order.',
  ),
  restore_paused: finding(
    'Paused after a restore',
    'Nothing is read, run or sent, and changes made after the backup are lost: what was revoked since may be live again.',
    'Stop the old deployment and make those changes again. Then an administrator resumes, in the dashboard or with `waggle resume`.',
  ),
  restore_catching_up: finding(
    'Catching up after a restore',
    'Waggle is learning from the relay what it answered after the backup.',
    'It goes on by itself after that.',
  ),
  denial_erased: finding(
    'Record erased',
    'Denials this old were erased after a flood: a channel keeps 10,000.',
    'Ask again. If that is denied too, its record will say why.',
  ),
  behind_thread: finding(
    'Queued behind its thread',
    'An earlier message in the same thread has to be finished first.',
    'It goes on by itself after that one.',
  ),
  awaiting_history: finding(
    "Waiting for the thread's history",
    "Intake has yet to fetch the thread's earlier messages from the relay.",
    "If this lasts, check the channel's health.",
  ),
  in_progress: finding('In progress', 'A worker has it, or is about to take it.', NOTHING_TO_DO),
  run_waiting: finding(
    'Waiting',
    'The run is waiting for something outside Waggle.',
    "The run's page shows what for.",
  ),
  run_declined: finding(
    'Declined',
    'The workflow declined the request, and said so in its reply.',
    'Read the reply in Buzz.',
  ),
  no_agent_record: finding(
    'No agent record',
    'Buzz Desktop hides an agent whose published record does not let anyone mention it.',
    "A publisher sends the record within a minute of starting. If it stays away, check the signer's health.",
  ),
  not_a_bot: finding(
    'Role is not bot',
    'Without the role bot, Buzz Desktop takes the agent for a person, or hides it if its owner has attested it.',
    "Change the agent's role in the channel to bot.",
  ),
  members_absent: finding(
    'Mapped members are absent',
    "The mapping lists members whom the channel's roster does not. Their mentions would be denied.",
    'Add them to the channel in Buzz, or take them out of the mapping.',
  ),
  foreign_use: finding(
    'Someone else is using its key',
    "A message bears this agent's key, and Waggle did not send it.",
    'Stop the other program. If you know of none, have an administrator rotate the signer.',
  ),
  old_work: finding(
    'Work is old',
    'It has been unfinished for more than five minutes.',
    'Open it to see what holds it up.',
  ),
  approvals: finding(
    'Waiting for approval',
    'A run is paused at an action or a phase gate, and a request that nobody decides expires as denied.',
    'Someone who may decide it replies to the request in Buzz.',
  ),
  silent_delegates: finding(
    'Silent delegates',
    'An agent was handed work, and did not report back by its deadline. The run that asked has said so in the channel.',
    'Check that the agent is running and replies in the thread of the handoff.',
  ),
  dead_letters: finding(
    'Dead letters',
    'A run failed or a reply could not be delivered, and Waggle will not try again by itself.',
    'Remove the cause and retry, or else dismiss.',
  ),
}

export type FindingCode = keyof typeof FINDINGS

export const explainFinding = (code: FindingCode): ExplainedReason => ({ code, ...FINDINGS[code] })

export const explainMissingRole = (role: WorkerRole): ExplainedReason => explainFinding(`no_${role}`)

/** What keeps a channel from being read, as far as its reader has said. */
export function explainReader({ state, fault }: Report): ExplainedReason | null {
  if (fault) return explainReason(fault)
  return state === 'not_reported' ? explainFinding('reader_not_reported') : null
}

/** One line of `waggle why` or `waggle doctor`. */
export interface Check {
  name: string
  /** The agent, channel or mapping that it is about, if not everything. */
  subject: string | null
  status: 'passed' | 'failed' | 'waiting' | 'warning' | 'not_run'
  /** Why it did not pass, or could not be run. */
  cause: ExplainedReason | null
}
