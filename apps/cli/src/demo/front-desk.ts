import { type Caller, listCredentials } from '@waggle/access'
import { Member } from './engagement/member.ts'
import type { Sessions } from './sessions.ts'

export const WAITING_BOOKING = '@Bookings the kiln on Saturday morning'

/** What the chat opens on: an answer, an approved action, and a request that is left for the newcomer to decide. */
export async function playFrontDesk(
  host: Caller,
  sessions: Sessions,
  channelId: string,
  signal: AbortSignal,
): Promise<void> {
  const credentials = await listCredentials(host)
  const agent = (name: string): { mention: string | undefined } => ({
    mention: credentials.find((credential) => credential.name === name)?.pubkey ?? undefined,
  })
  const mira = new Member(sessions.mira, channelId, signal)
  const jonas = new Member(sessions.jonas, channelId, signal)
  const priya = new Member(sessions.priya, channelId, signal)

  await priya.answerTo(await priya.say('@Ping is the front desk connected?', agent('ping')), 'reply')
  const booking = await jonas.say('@Bookings the 3D printer on Tuesday at ten', agent('bookings'))
  await mira.say('approve', { replyTo: await mira.answerTo(booking, 'approval') })
  await priya.answerTo(booking, 'reply')
  await priya.answerTo(await priya.say(WAITING_BOOKING, agent('bookings')), 'approval')
}
