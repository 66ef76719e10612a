/** What went wrong, as a class that is safe to show. The relay's own words stay in the error's message. */
export type RelayFault =
  | 'unreachable'
  | 'unanswered'
  | 'address_not_allowed'
  | 'unknown_community'
  | 'no_relay_key'
  | 'signer_unreadable'
  | 'auth_failed'
  | 'not_relay_member'
  | 'banned'
  | 'timed_out'
  | 'rate_limited'
  | 'relay_error'
  | 'not_channel_member'
  | 'channel_archived'
  | 'stale'
  | 'bad_anchor'
  | 'refused'

export class RelayError extends Error {
  override readonly name = 'RelayError'

  constructor(
    readonly fault: RelayFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }

  /** The wait that a quota refusal asks for. */
  get retryAfterSeconds(): number {
    return Math.min(Number(/retry in (\d+)s/.exec(this.message)?.[1] ?? 1), 300)
  }
}

const FAULT_BY_TEXT: readonly [RegExp, RelayFault][] = [
  [/^rate-limited:/, 'rate_limited'],
  [/^(error:|internal server error|NIP-98: replay check unavailable)/, 'relay_error'],
  [/^(auth-required:|NIP-98:|missing Nostr auth)/, 'auth_failed'],
  [/^(restricted: not a relay member|relay_membership_required)/, 'not_relay_member'],
  [/^relay: no community/, 'unknown_community'],
  [/^blocked:/, 'banned'],
  [/^restricted: you are timed out/, 'timed_out'],
  [/^restricted: (not a channel member|channel access revoked)/, 'not_channel_member'],
  [/^invalid: channel is archived/, 'channel_archived'],
  [/^invalid: event timestamp too far/, 'stale'],
  [
    /^invalid: (reply parent not found|parent event|root tag does not match|thread depth limit)/,
    'bad_anchor',
  ],
]

export function refusalFrom(text: string, otherwise: RelayFault = 'refused'): RelayError {
  return new RelayError(FAULT_BY_TEXT.find(([pattern]) => pattern.test(text))?.[1] ?? otherwise, text)
}

export function asRelayError(error: unknown): RelayError {
  if (error instanceof RelayError) return error
  const causes = [error, error instanceof Error && error.cause]
  const isBlocked = causes.some((cause) => cause instanceof Error && cause.name === 'AddressNotAllowed')
  return new RelayError(isBlocked ? 'address_not_allowed' : 'unreachable', 'no connection', { cause: error })
}
