import { randomUUID } from 'node:crypto'
import {
  anchorOf,
  type ClaimedEvent,
  type Filter,
  placementTags,
  type Signer,
  type Tag,
  type VerifiedEvent,
} from '@waggle/buzz'
import { seatMember, unseatMember } from './announcements.ts'
import { assertNotLastOwner } from './channel-rules.ts'
import type { Channel, ChannelRole, Community, RelayRole } from './community.ts'
import { ingest } from './ingest.ts'
import { Kind, reject } from './protocol.ts'

export interface Draft {
  kind: number
  tags?: readonly Tag[]
  content?: string
  created_at?: number | undefined
}

export interface Post {
  channelId: string
  text: string
  mentions?: readonly string[]
  replyTo?: ClaimedEvent | undefined
  createdAt?: number
  tags?: readonly Tag[]
}

export interface NewChannel {
  name: string
  visibility?: 'open' | 'private'
  id?: string
  about?: string
}

/** Acts on a community at once, under its rules but with no network, quota or fault in the way. */
export class DirectAccess {
  readonly #community: Community

  constructor(community: Community) {
    this.#community = community
  }

  /** The relay's clock, in seconds. */
  now(): number {
    return this.#community.now()
  }

  /** Makes the key a member of the relay. An owner or admin can admit others with a kind 9030. */
  admit(pubkey: string, role?: RelayRole): void {
    if (role || !this.#community.account(pubkey).role)
      this.#community.updateAccount(pubkey, { role: role ?? 'member' })
  }

  /** As on the relay, sockets that are already open stay open. */
  expel(pubkey: string): void {
    this.#community.updateAccount(pubkey, { role: undefined })
  }

  ban(pubkey: string, isBanned = true): void {
    this.#community.updateAccount(pubkey, { isBanned })
  }

  createChannel(
    owner: Signer,
    { name, visibility = 'private', id = randomUUID(), about }: NewChannel,
  ): string {
    this.admit(owner.pubkey)
    const tags = Object.entries({ h: id, name, visibility, ...(about && { about }) })
    this.submit(owner, { kind: Kind.createChannel, tags })
    return id
  }

  channels(): Channel[] {
    return this.#community.channels()
  }

  /** Done in the name of the channel's owner. */
  addMember(channelId: string, pubkey: string, role?: ChannelRole): void {
    const channel = this.#channel(channelId)
    this.admit(pubkey)
    seatMember(
      this.#community,
      channel,
      pubkey,
      role ?? channel.members[pubkey] ?? 'member',
      ownerOf(channel),
    )
  }

  removeMember(channelId: string, pubkey: string): void {
    const channel = this.#channel(channelId)
    assertNotLastOwner(channel, pubkey)
    unseatMember(this.#community, channel, pubkey, ownerOf(channel))
  }

  /** Writes as Buzz Desktop does: a reply tags nobody by itself. Equal posts in one second are one event. */
  post(
    signer: Signer,
    { channelId, text, mentions = [], replyTo, createdAt, tags = [] }: Post,
  ): VerifiedEvent {
    const anchor = replyTo ? { root: anchorOf(replyTo)?.root ?? replyTo.id, parent: replyTo.id } : null
    return this.submit(signer, {
      kind: Kind.message,
      tags: [...placementTags(channelId, anchor), ...mentions.map((pubkey) => ['p', pubkey]), ...tags],
      content: text,
      created_at: createdAt,
    })
  }

  /** Throws the relay's refusal. */
  submit(signer: Signer, { kind, tags = [], content = '', created_at = this.now() }: Draft): VerifiedEvent {
    const event = signer.sign({ kind, tags, content, created_at })
    this.accept(event)
    return event
  }

  /** Takes an event that was signed beforehand. Throws the relay's refusal. */
  accept(event: VerifiedEvent): void {
    ingest(this.#community, event)
  }

  deleteEvent(signer: Signer, event: Pick<ClaimedEvent, 'id'>): VerifiedEvent {
    return this.submit(signer, { kind: Kind.deletion, tags: [['e', event.id]] })
  }

  /** Every match in any channel, in the order of arrival. */
  events(filter: Filter = {}): ClaimedEvent[] {
    return this.#community.store.all(filter)
  }

  /** `live` also hears what is not stored, such as typing. Returns the function that stops listening. */
  on(name: 'stored' | 'live', listener: (event: ClaimedEvent) => void): () => void {
    const community = this.#community
    if (name === 'stored') {
      community.on(name, listener)
      return () => community.off(name, listener)
    }
    const onRow = ({ event }: { event: ClaimedEvent }): void => listener(event)
    community.on(name, onRow)
    return () => community.off(name, onRow)
  }

  #channel(id: string): Channel {
    return this.#community.channel(id) ?? reject('invalid: channel not found')
  }
}

const ownerOf = ({ members }: Channel): string =>
  Object.keys(members).find((key) => members[key] === 'owner') ?? ''
