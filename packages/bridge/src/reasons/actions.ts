import { reason } from './reason.ts'

const ASK_ANEW = 'Ask the agent again, for a new request.'

/** Why a consequential action was not taken. Replies quote the explanations. */
export const ACTION_STOPS = {
  approval_denied: reason('Denied', 'The request was denied.', 'Nothing needs doing.'),
  approval_expired: reason(
    'Not decided in time',
    'Nobody decided the request in time, which counts as a denial.',
    ASK_ANEW,
  ),
  no_approver: reason(
    'Nobody can approve',
    'Nobody else in this channel may approve it.',
    'Give someone besides the requester execution_action.decide.',
  ),
  not_granted: reason(
    'Connector not granted',
    'This app has no grant for the connector.',
    'Grant the connector to the app.',
  ),
  policy_denied: reason(
    'Denied by policy',
    'Policy does not allow it.',
    "Change the action's policy if it should be allowed.",
  ),
  workflow_changed: reason('Workflow changed', 'The workflow changed after the request was made.', ASK_ANEW),
  mapping_changed: reason('Mapping changed', 'The mapping changed after the request was made.', ASK_ANEW),
  decider_changed: reason(
    'Approver lost the right',
    'The person who approved it may no longer decide it.',
    ASK_ANEW,
  ),
  scope_changed: reason(
    'Channel members changed',
    "The channel's members changed after the request was made.",
    ASK_ANEW,
  ),
  grant_changed: reason(
    'Grant changed',
    "The app's grant for the connector changed after the request was made.",
    ASK_ANEW,
  ),
  policy_changed: reason('Policy changed', 'Its policy changed after the request was made.', ASK_ANEW),
  manifest_changed: reason(
    'Connector changed',
    "The connector's manifest changed after the request was made.",
    ASK_ANEW,
  ),
  schema_changed: reason(
    'Argument schema changed',
    "The action's argument schema changed after the request was made.",
    ASK_ANEW,
  ),
  action_changed: reason(
    'Action changed',
    'What the action does changed after the request was made.',
    ASK_ANEW,
  ),
  arguments_changed: reason('Arguments changed', 'Its arguments are not the ones that were shown.', ASK_ANEW),
  roster_unconfirmed: reason(
    'Members could not be confirmed',
    "The channel's members could not be confirmed with the relay before the request expired.",
    "Check the channel's health, then ask the agent again.",
  ),
  action_failed: reason(
    'Action refused',
    'The other system refused it or could not be reached.',
    'Read the log reference, then ask again.',
  ),
  reconciliation_required: reason(
    'Outcome unknown',
    'It was sent, but its outcome is unknown.',
    'An administrator checks the other system and settles it. It is never sent again.',
  ),
}
