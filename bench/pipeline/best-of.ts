import type { Peer } from '../bridges/bridge.ts'
import type { Row } from '../measure.ts'

/** The best is unknown while any of them is absent or has failed. `figureOf` gives null for one that does not qualify. */
export async function bestOf(
  peers: Peer[],
  best: (...figures: number[]) => number,
  figureOf: (peer: Peer) => Promise<number | null>,
): Promise<Pick<Row, 'reference' | 'referenceName'>> {
  const absent = peers.filter(({ isPresent }) => !isPresent).map(({ name }) => name)
  if (absent.length > 0) return { reference: null, referenceName: `${absent.join(' and ')} (absent)` }
  const namesByFigure = new Map<number, string>()
  for (const peer of peers) {
    const figure = await figureOf(peer).catch((error: unknown) => console.error(error))
    if (figure === undefined) return { reference: null, referenceName: `${peer.name} (failed)` }
    if (figure !== null) namesByFigure.set(figure, peer.name)
  }
  const reference = best(...namesByFigure.keys())
  const referenceName = namesByFigure.get(reference)
  return referenceName
    ? { reference, referenceName }
    : { reference: null, referenceName: 'no peer qualifies' }
}
