import { startTestRelay } from '@waggle/test-relay'
import { atMost, compare, type Measure, type Row, type Run } from '../measure.ts'
import { type Defer, withScope } from '../scope.ts'
import { addEvents, mapChannels } from '../store/history.ts'
import { startProduct } from '../store/product.ts'
import { everyRequest, type Requests } from '../store/requests.ts'
import { againstBudget } from '../store/rows.ts'
import { type Action, medians } from '../store/timing.ts'

interface Timed {
  name: string
  short: number
  long: number
}

async function withHistory(defer: Defer, events: number): Promise<Requests> {
  const relay = await startTestRelay()
  defer(() => relay.close())
  const product = await startProduct(defer, async (host) => {
    await mapChannels(host, relay)
    await addEvents(host, events)
  })
  return everyRequest(defer, product, relay)
}

async function timeEach(
  run: Run,
  short: Record<string, Action>,
  long: Record<string, Action>,
): Promise<Timed[]> {
  const timed: Timed[] = []
  for (const [name, action] of Object.entries(long)) {
    const times = await medians(run.isQuick ? 3 : 7, { short: short[name] as Action, long: action })
    run.note(`${name} (ms)`, times)
    timed.push({ name, ...times })
  }
  return timed
}

const worst = (timed: Timed[], by: (each: Timed) => number): Timed =>
  timed.reduce((a, b) => (by(b) > by(a) ? b : a))

function growthRow(what: string, timed: Timed[]): Row {
  const { name, short, long } = worst(timed, ({ short, long }) => long / short)
  return compare({
    name: `Worst growth of ${timed.length} dashboard ${what}: ${name}`,
    waggle: long,
    reference: short,
    referenceName: 'with 10,000 events',
    unit: 'ms',
    target: atMost(2),
  })
}

export const dashboard: Measure = {
  name: 'dashboard',
  take: (run) =>
    withScope(async (defer) => {
      const long = await withHistory(defer, run.isQuick ? 50_000 : 1_000_000)
      const short = await withHistory(defer, 10_000)
      const queries = await timeEach(run, short.queries, long.queries)
      const pages = await timeEach(run, short.pages, long.pages)
      const slowest = worst(queries, ({ long }) => long)
      return [
        growthRow('queries', queries),
        growthRow('pages', pages),
        againstBudget(`Slowest dashboard query: ${slowest.name}`, slowest.long, 50),
      ]
    }),
}
