import type { RelayFault } from '@waggle/buzz'
import { type Reason, reason } from './reason.ts'

export const RELAY_FAULTS: Record<RelayFault, Reason> = {
  unreachable: reason(
    'Relay unreachable',
    'There is no connection to the relay.',
    "Waggle keeps trying. Check the relay's address and the network.",
  ),
  unanswered: reason(
    'Relay silent',
    'The relay stopped answering on an open connection.',
    'Waggle reconnects and catches up by itself.',
  ),
  address_not_allowed: reason(
    'Address not allowed',
    'The address is private or loopback.',
    'List it in WAGGLE_ALLOW_HOSTS for every process.',
  ),
  unknown_community: reason(
    'Unknown community',
    'The relay has no community at this host.',
    'Use the exact host and port that Buzz Desktop connects to.',
  ),
  no_relay_key: reason(
    'Relay has no key',
    'The address is not a Buzz relay with a key of its own, so rosters cannot be verified.',
    'Check the address, and that the relay has BUZZ_RELAY_PRIVATE_KEY set.',
  ),
  signer_unreadable: reason(
    'Signer cannot be opened',
    "This host's vault keys do not open the agent's signer.",
    'Give the intake and publisher roles the whole of signer.key, or rotate the agent to a new signer.',
  ),
  auth_failed: reason(
    'Sign-in refused',
    "The relay refused the signer's sign-in.",
    "Check that the scheme (ws or wss) is the relay's own, and that its allowlist has the key.",
  ),
  not_relay_member: reason(
    'Not admitted to the community',
    'The signer is not a member of the community.',
    "Have an administrator add the key, or import it with its owner's attestation.",
  ),
  banned: reason(
    'Banned',
    'The signer or its owner is banned from the community.',
    'Have a moderator lift the ban.',
  ),
  timed_out: reason(
    'Timed out by a moderator',
    'A moderator has silenced the signer for a time.',
    'Wait, or have the time-out lifted.',
  ),
  rate_limited: reason(
    'Relay quota',
    "The signer's quota at the relay is used up for now.",
    'Waggle goes on when the quota resets.',
  ),
  relay_error: reason(
    'Relay error',
    'The relay reported an error of its own.',
    "Check the relay's log, then retry.",
  ),
  not_channel_member: reason(
    'Signer not in the channel',
    'The signer cannot read or write the channel, or the channel does not exist.',
    'Add the agent to the channel in Buzz, with the role bot.',
  ),
  channel_archived: reason(
    'Channel archived',
    'The channel is archived.',
    'Unarchive it in Buzz, then retry.',
  ),
  stale: reason(
    'Waiting out the clock window',
    'The signed event is too old to resend, and too young to be sure that the relay lacks it.',
    'Waggle signs it again within two minutes.',
  ),
  bad_anchor: reason(
    'Thread gone',
    'The message to reply to is gone.',
    'Waggle replies in the thread, or else in the channel.',
  ),
  refused: reason(
    'Refused by the relay',
    'The relay refused the request.',
    'Read the log reference on the host.',
  ),
}
