import { EventEmitter, once, setMaxListeners } from 'node:events'
import { backoffMs, pause } from '@waggle/core/loop'
import type { Network } from '@waggle/core/network'
import { LRUCache } from 'lru-cache'
import type { ClaimedEvent, Filter } from './events.ts'
import { createQuotas } from './quota.ts'
import { RelayClock } from './relay-clock.ts'
import { asRelayError, RelayError } from './relay-error.ts'
import { RelayHttp, type RelayInfo } from './relay-http.ts'
import { RelaySocket } from './relay-socket.ts'
import type { Signer } from './signer.ts'

export interface RelaySessionOptions {
  url: string
  signer: Signer
  network: Network
  /** How long the relay may take over a ping, an event or a subscription. */
  patienceMs?: number
}

export interface Watcher {
  onEvent(event: ClaimedEvent): void
  /** The subscription is in place. Whatever was sent before this moment has to be fetched. */
  onLive(): void
  onDown(reason: RelayError): void
}

interface Connection {
  socket: RelaySocket
  info: RelayInfo
}

const MAX_BACKOFF_MS = 15_000
const HEALTHY_AFTER_MS = 5000
const REMEMBERED_EVENTS = 1000

/** One key's presence in one community: a socket that reconnects, the HTTP side, the clock and the quotas. */
export class RelaySession {
  readonly signer: Signer
  readonly clock = new RelayClock()
  readonly quotas = createQuotas()
  readonly http: RelayHttp
  /** Why the socket is down; null while it is up, and before the first attempt ends. */
  failure: RelayError | null = null
  readonly #closing = new AbortController()
  readonly #changes = new EventEmitter<{ connected: []; down: [RelayError] }>().setMaxListeners(0)
  readonly #sent = new LRUCache<string, true>({ max: REMEMBERED_EVENTS })
  #connection: Connection | null = null

  constructor(private readonly options: RelaySessionOptions) {
    const { signer, network, url } = options
    const { signal } = this.#closing
    setMaxListeners(0, signal)
    this.signer = signer
    const { clock, quotas } = this
    this.http = new RelayHttp({
      url: new URL(url),
      signer,
      clock,
      quota: quotas.http,
      fetch: network.fetch,
      signal,
    })
    void this.#stayConnected()
  }

  /** Null while the socket is down. */
  get info(): RelayInfo | null {
    return this.#connection?.info ?? null
  }

  async whenConnected(signal: AbortSignal): Promise<RelayInfo> {
    return (await this.#nextConnection(signal)).info
  }

  /** Sends once, within the quota. */
  async publish(event: ClaimedEvent): Promise<void> {
    const socket = (): RelaySocket => {
      if (!this.#connection) throw new RelayError('unreachable', 'not connected')
      return this.#connection.socket
    }
    // Attempts during an outage must not use up the quota that the backlog will need.
    socket()
    this.#sent.set(event.id, true)
    await this.quotas.messages.spend(() => socket().publish(event), this.#closing.signal)
  }

  /** Whether this is the echo of one of the session's latest events. */
  hasSent({ id }: ClaimedEvent): boolean {
    return this.#sent.has(id)
  }

  /** Keeps a subscription open, through refusals and reconnects, until the returned function is called. */
  watch(filters: readonly Filter[], watcher: Watcher): () => void {
    const stopping = new AbortController()
    const onDown = (reason: RelayError): void => watcher.onDown(reason)
    const stop = (): void => {
      stopping.abort()
      this.#changes.off('down', onDown)
      this.#closing.signal.removeEventListener('abort', stop)
    }
    this.#changes.on('down', onDown)
    this.#closing.signal.addEventListener('abort', stop)
    if (this.failure) watcher.onDown(this.failure)
    void this.#staySubscribed(filters, watcher, stopping.signal)
    return stop
  }

  close(): void {
    this.#closing.abort()
  }

  async #nextConnection(signal: AbortSignal): Promise<Connection> {
    while (!this.#connection) await once(this.#changes, 'connected', { signal })
    return this.#connection
  }

  async #staySubscribed(filters: readonly Filter[], watcher: Watcher, signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      try {
        const { socket } = await this.#nextConnection(signal)
        const subscribe = (): ReturnType<RelaySocket['subscribe']> =>
          socket.subscribe(filters, (event) => watcher.onEvent(event))
        const subscription = await this.quotas.subscriptions.spend(subscribe, signal)
        if (signal.aborted) return subscription.close()
        signal.addEventListener('abort', subscription.close)
        failures = 0
        watcher.onLive()
        const reason = await subscription.ended
        signal.removeEventListener('abort', subscription.close)
        throw reason
      } catch (error) {
        if (signal.aborted) return
        watcher.onDown(asRelayError(error))
        await pause(backoffMs(++failures, 100, MAX_BACKOFF_MS), signal)
      }
    }
  }

  async #stayConnected(): Promise<void> {
    const { signal } = this.#closing
    for (let failures = 0; !signal.aborted; ) {
      const startedAt = performance.now()
      this.failure = await this.#connectOnce().catch(asRelayError)
      this.#connection = null
      this.#changes.emit('down', this.failure)
      if (performance.now() - startedAt > HEALTHY_AFTER_MS) failures = 0
      await pause(backoffMs(++failures, 250, MAX_BACKOFF_MS), signal)
    }
  }

  async #connectOnce(): Promise<RelayError> {
    const { signer, network, patienceMs = 10_000 } = this.options
    const url = new URL(this.options.url)
    // Also sets the clock, without which AUTH fails on a machine that is a minute out.
    const info = await this.http.info()
    this.#closing.signal.throwIfAborted()
    const socket = new RelaySocket({
      url,
      signer,
      clock: this.clock,
      lookup: network.lookupFor(url),
      patienceMs,
    })
    const close = (): void => socket.close()
    this.#closing.signal.addEventListener('abort', close)
    try {
      await socket.authenticate()
      this.#connection = { socket, info }
      this.failure = null
      this.#changes.emit('connected')
      return await socket.ended
    } finally {
      this.#closing.signal.removeEventListener('abort', close)
      close()
    }
  }
}
