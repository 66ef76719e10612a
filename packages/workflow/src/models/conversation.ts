import type { RunJob, ThreadMessage } from '@waggle/bridge'
import type { Turn } from './messages.ts'

/** Names come from the mapping, never from a profile, which anyone can set to anything. */
export function nameOf({ mapping }: RunJob, pubkey: string): string {
  const agent = mapping.document.agents.find((candidate) => candidate.pubkey === pubkey)
  return mapping.actor(pubkey)?.subject ?? agent?.name ?? `unlisted participant ${pubkey.slice(0, 8)}`
}

export function identityOf({ agent, run }: RunJob): string {
  return [
    `You are ${agent.displayName ?? agent.name}, an AI agent in a team's Buzz channel.`,
    'Give your answer as your final text, in Markdown. It is passed on for you: do not try to post it yourself.',
    run.parentId &&
      'Another agent has handed you this task. If you will not do it, begin with "Declined:". If it needs a person, begin with "Escalated:".',
    agent.instructions,
  ]
    .filter(Boolean)
    .join('\n')
}

/** The run's own thread, and nothing else. */
export async function conversationOf(job: RunJob): Promise<Turn[]> {
  const toTurn = ({ author, text }: ThreadMessage): Turn =>
    author === job.agent.pubkey
      ? { role: 'assistant', content: text }
      : { role: 'user', content: `${nameOf(job, author)}: ${text}` }
  return [...(await job.history()), job.message()].map(toTurn)
}
