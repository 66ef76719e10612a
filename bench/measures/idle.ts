import { atMost, compare, type Measure, type Row } from '../measure.ts'
import { bestOf } from '../pipeline/best-of.ts'
import { IDLE_CHANNELS, idleLatency, PERCENTILES } from '../pipeline/idle-latency.ts'
import { describePeers, oncePerBridge, type Pairing } from '../pipeline/peers.ts'
import { withWarmBridge } from '../pipeline/trial.ts'

const latencyOf = oncePerBridge((run, bridge) =>
  withWarmBridge(run, bridge, IDLE_CHANNELS, (trial) => idleLatency(run, trial, `Idle, ${bridge.name}`)),
)

export const idle = ({ kind, waggle, against }: Pairing): Measure => ({
  name: `idle-${kind}`,
  async take(run) {
    const rows: Row[] = []
    for (const peers of against) {
      for (const rank of PERCENTILES) {
        rows.push(
          compare({
            name: `Idle latency ${rank}, ${kind}, against ${describePeers(peers)}`,
            waggle: (await latencyOf(run, waggle))[rank],
            ...(await bestOf(peers, Math.min, async (peer) => (await latencyOf(run, peer))[rank])),
            unit: 'ms',
            target: atMost(0.5),
          }),
        )
      }
    }
    return rows
  },
})
