import { atLeast, compare, type Measure, type Row } from '../measure.ts'
import { bestOf } from '../pipeline/best-of.ts'
import { burstOf } from '../pipeline/burst-rate.ts'
import { describePeers, type Pairing } from '../pipeline/peers.ts'

export const burst = ({ kind, waggle, against }: Pairing): Measure => ({
  name: `burst-${kind}`,
  async take(run) {
    const rows: Row[] = []
    for (const peers of against) {
      rows.push(
        compare({
          name: `Burst over 50 channels, ${kind}, against ${describePeers(peers)}`,
          waggle: (await burstOf(run, waggle)).perSecond,
          ...(await bestOf(peers, Math.max, async (peer) => (await burstOf(run, peer)).perSecond)),
          unit: 'replies/s',
          target: atLeast(2),
        }),
      )
    }
    return rows
  },
})
