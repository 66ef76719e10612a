import type { ConnectorAction, Manifest } from './manifest.ts'

export const MAX_RESULT_BYTES = 200_000

export interface Call {
  manifest: Manifest
  name: string
  action: ConnectorAction
  args: Record<string, unknown>
  secret: string | null
  /** Given for a governed action. */
  idempotencyKey: string | null
  signal: AbortSignal
}

export type CallResult =
  | { kind: 'succeeded'; output: unknown }
  /** Known not to have happened. `output` is the other system's own account of why. */
  | { kind: 'failed'; error: unknown; output?: unknown }
  | { kind: 'unknown'; error: unknown }

export function authHeaders({ manifest: { transport }, secret }: Call): Record<string, string> {
  const auth = 'auth' in transport ? transport.auth : undefined
  if (!auth) return {}
  if (!secret) throw new Error('the connector has no credential in the vault')
  return { [auth.header]: auth.prefix + secret }
}

/** A redirect, a time-out and a server's error can each follow a write that took effect. */
export const isTurnedAway = (status: number): boolean => status >= 400 && status < 500 && status !== 408
