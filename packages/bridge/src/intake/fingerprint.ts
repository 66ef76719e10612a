import type { ClaimedEvent } from '@waggle/buzz'
import { sha256Hex } from '@waggle/core/ids'

const known = new WeakMap<ClaimedEvent, string>()

/** Tells unverified events apart. Their ids would not: a forgery can borrow one, and so hide the genuine event. */
export function fingerprint(event: ClaimedEvent): string {
  const print = known.get(event) ?? sha256Hex(JSON.stringify(event))
  known.set(event, print)
  return print
}
