import { type ClaimedEvent, channelOf, Kind, type Signer } from '@waggle/buzz'
import type { TestRelay } from '@waggle/test-relay'
import { markOf, type Rights } from './evidence.ts'
import type { Random } from './random.ts'
import { ASSISTANTS, type Community } from './set-up.ts'

/** Out of every hundred mentions. */
const MIX = { ask: 62, followUp: 12, order: 12, uninvited: 9, task: 4, essay: 1 }
type Sort = keyof typeof MIX
const HUNDRED = Object.entries(MIX).flatMap(([sort, count]) => Array<Sort>(count).fill(sort as Sort))

/** Within the 900 s that the relay allows. */
const AUTHOR_SKEW_SECONDS = 850

/** The people in the channels: they mention the agents, and answer requests for approval. */
export class Crowd {
  /** The ids of the mentions that are owed a reply. */
  readonly waiting = new Set<string>()
  readonly rights: Rights
  isSkewed = false
  readonly #mentions = new Map<string, ClaimedEvent>()
  readonly #thinking = new Set<NodeJS.Timeout>()
  #sorts: Sort[] = []
  #lastQuestion: ClaimedEvent | undefined

  constructor(
    private readonly relay: TestRelay,
    private readonly community: Community,
    private readonly random: Random,
  ) {
    const { asker, lead, approver } = community.people
    this.rights = {
      agents: Object.values(community.agents),
      askers: [asker.pubkey, lead.pubkey],
      approvers: [approver.pubkey, lead.pubkey],
    }
    relay.on('stored', (event) => {
      const { mentionId, purpose } = markOf(event)
      const mention = this.#mentions.get(mentionId)
      if (purpose === 'reply') this.waiting.delete(mentionId)
      if (purpose === 'approval' && mention) this.#decide(event, mention)
    })
  }

  get isDeciding(): boolean {
    return this.#thinking.size > 0
  }

  mention(): void {
    const { random, relay } = this
    const { people, agents, channelIds } = this.community
    if (this.#sorts.length === 0) this.#sorts = random.shuffled(HUNDRED)
    const sort = this.#sorts.pop() as Sort
    const isUninvited = sort === 'uninvited'
    const topic = isUninvited ? random.pick(['ask', 'order']) : sort === 'followUp' ? 'ask' : sort
    const agent = topic === 'order' ? 'clerk' : topic === 'task' ? 'manager' : random.pick(ASSISTANTS)
    const from = random.pick(isUninvited ? [people.stranger, people.approver] : [people.asker, people.lead])
    const replyTo = sort === 'followUp' ? this.#lastQuestion : undefined
    const skew = random.between(-AUTHOR_SKEW_SECONDS, AUTHOR_SKEW_SECONDS)
    const event = relay.post(from, {
      channelId: (replyTo && channelOf(replyTo)) ?? random.pick(channelIds),
      text: `${topic}-${this.#mentions.size}`,
      mentions: [agents[agent] ?? ''],
      createdAt: relay.now() + (this.isSkewed ? skew : 0),
      replyTo,
    })
    this.#mentions.set(event.id, event)
    if (sort === 'ask') this.#lastQuestion = event
    if (!isUninvited) this.waiting.add(event.id)
  }

  close(): void {
    for (const timer of this.#thinking) clearTimeout(timer)
  }

  /** Often someone with no say approves first: the requester, or whoever lacks the right. */
  #decide(request: ClaimedEvent, mention: ClaimedEvent): void {
    const random = this.random.fork(mention.content)
    const { asker, lead, approver, stranger } = this.community.people
    const answer = (from: Signer, isApproval: boolean, afterMs: number): void => {
      const isReaction = random.between(0, 1) === 1
      const timer = setTimeout(() => {
        this.#thinking.delete(timer)
        if (isReaction)
          this.relay.submit(from, {
            kind: Kind.reaction,
            content: isApproval ? '✅' : '❌',
            tags: [['e', request.id]],
          })
        else {
          const text = isApproval ? 'approve' : 'deny'
          this.relay.post(from, { channelId: channelOf(request) ?? '', text, replyTo: request })
        }
      }, afterMs)
      this.#thinking.add(timer)
    }
    const isLeads = mention.pubkey === lead.pubkey
    const isApproval = random.between(1, 3) > 1
    if (random.between(0, 1)) answer(random.pick([stranger, isLeads ? lead : asker]), true, 0)
    answer(approver, isApproval, random.between(50, 500))
    if (!isLeads && random.between(0, 1)) answer(lead, isApproval, random.between(50, 500))
  }
}
