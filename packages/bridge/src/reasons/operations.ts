import { reason } from './reason.ts'

/** What a restore or an outage leaves on records, and why an alert did not go. */
export const OPERATIONS = {
  recovered: reason(
    'Recovered from the relay',
    'It was sent after the backup was taken, and Waggle found it on the relay after the restore.',
    'Nothing needs doing.',
  ),
  cut_by_restore: reason(
    'Cut short by a restore',
    'Waggle was restored from a backup, which lacks the rest of this work.',
    'Read the thread. If more is needed, retry the run: none of its writes will be sent.',
  ),
  maybe_sent: reason(
    'May have been sent',
    'It was asked for before Waggle was restored from a backup, which cannot show whether it was sent.',
    'An administrator checks the other system and settles it. If it never arrived, ask the agent again.',
  ),
  database_unavailable: reason(
    'Waiting for the database',
    'The database could not be reached, or its disk was full.',
    'It goes on by itself once the database takes writes again.',
  ),
  webhook_refused: reason(
    'Webhook refused it',
    'The webhook answered with an error or a redirect.',
    'Check its URL, and set it again.',
  ),
  webhook_unreachable: reason(
    'Webhook unreachable',
    'The webhook could not be reached, or did not answer within ten seconds.',
    'Check its URL, and that Waggle can reach that host.',
  ),
  no_alert_sender: reason(
    'No process sent it',
    'A webhook needs a running process that has `alert.key`, and a channel needs an intake, publisher or canvas worker.',
    'Start `waggle up`, or give the processes that key file.',
  ),
}
