import type { Bridge, Peer } from '../bridges/bridge.ts'
import { BUZZ_ACP } from '../bridges/buzz-acp.ts'
import { OPENCLAW } from '../bridges/openclaw.ts'
import { WAGGLE_WITH_AGENT, WAGGLE_WITH_MODEL } from '../bridges/waggle.ts'
import type { Run } from '../measure.ts'

export const PEERS = [OPENCLAW, BUZZ_ACP]

export interface Pairing {
  /** What answers for Waggle. */
  kind: 'model' | 'agent'
  waggle: Bridge
  /** Each entry makes a row, against the best of its peers. */
  against: Peer[][]
}

/** Like with like: OpenClaw calls a model, and buzz-acp an agent. The model also faces whichever is best. */
export const PAIRINGS: Pairing[] = [
  { kind: 'model', waggle: WAGGLE_WITH_MODEL, against: [[OPENCLAW], PEERS] },
  { kind: 'agent', waggle: WAGGLE_WITH_AGENT, against: [[BUZZ_ACP]] },
]

export const describePeers = ([first, ...others]: Peer[]): string =>
  first && others.length === 0 ? first.name : 'the best peer'

/** Several rows can rest on one trial. */
export function oncePerBridge<Result>(
  take: (run: Run, bridge: Bridge) => Promise<Result>,
): (run: Run, bridge: Bridge) => Promise<Result> {
  const results = new Map<Bridge, Promise<Result>>()
  return (run, bridge) => {
    const result = results.get(bridge) ?? take(run, bridge)
    results.set(bridge, result)
    return result
  }
}
