import { reason } from './reason.ts'

/** Why work waits, or ended without a fault of its own. */
export const OTHERS = {
  awaiting_approval: reason(
    'Waiting for approval',
    'The run has asked a person to decide an action.',
    'Someone who may decide replies to the request in Buzz.',
  ),
  awaiting_delegate: reason(
    'Waiting for a delegate',
    'The run has handed work to another agent.',
    'It goes on when the delegate reports, or at the deadline.',
  ),
  awaiting_roster: reason(
    'Waiting for the roster',
    "An action is held until the channel's members can be confirmed with the relay.",
    'It goes on once the channel is being read again.',
  ),
  handoff_limit: reason(
    'Handoff limit reached',
    'This request has led to as many handoffs as the channel allows.',
    "Look for a loop in the workflows, or raise the channel's handoffLimit.",
  ),
  cancelled: reason(
    'Cancelled',
    'An operator cancelled the run, or its delegator stopped waiting.',
    'Nothing needs doing.',
  ),
  held_by_other: reason(
    'Held by another mapping',
    "Another tenant's mapping has its signer in this channel.",
    'One of the two has to give the channel up.',
  ),
  earlier_part_failed: reason(
    'Earlier part undeliverable',
    'An earlier part of this message could not be delivered.',
    'Retry the dead letter, which covers every part.',
  ),
  deleted: reason(
    'Deleted in Buzz',
    'It was delivered, and someone has since deleted it.',
    'Nothing needs doing.',
  ),
}
