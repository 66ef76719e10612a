import { startTestRelay } from '@waggle/test-relay'
import type { Measure, Row, Run } from '../measure.ts'
import { type Defer, withScope } from '../scope.ts'
import { openTab, type Tab } from '../store/browser.ts'
import { addEvents, mapChannels } from '../store/history.ts'
import { type Product, startProduct } from '../store/product.ts'
import { addSurvey } from '../store/project.ts'
import { everyRequest, type Requests } from '../store/requests.ts'
import { growthRow, slowestRow, type Timed } from '../store/rows.ts'
import { medians } from '../store/timing.ts'

const SMALL = 'with 10,000 events'

type Visit = () => Promise<number>
type Dashboard = Requests & { product: Product }

async function withHistory(defer: Defer, events: number): Promise<Dashboard> {
  const relay = await startTestRelay()
  defer(() => relay.close())
  const product = await startProduct(defer, async (host) => {
    await mapChannels(host, relay)
    await addEvents(host, events)
  })
  return { product, ...(await everyRequest(defer, product, relay)) }
}

async function timeEach<Work>(
  run: Run,
  small: Record<string, Work>,
  large: Record<string, Work>,
  time: (both: { small: Work; large: Work }) => Promise<Omit<Timed, 'name'>>,
): Promise<Timed[]> {
  const timed: Timed[] = []
  for (const [name, work] of Object.entries(large)) {
    const times = await time({ small: small[name] as Work, large: work })
    run.note(`${name} (ms)`, times)
    timed.push({ name, ...times })
  }
  return timed
}

async function visits(
  tab: Tab,
  { product, addresses }: Dashboard,
  rows: number,
): Promise<Record<string, Visit>> {
  const pages = Object.entries(addresses({ ...(await addSurvey(product, rows)) }))
  // Fetches the scripts that all pages share.
  await tab.open(product.url, product.cookie)
  return Object.fromEntries(
    pages.map(([path, address]) => [
      `${path} in Chromium`,
      () => tab.open(address, path === '/signin' ? '' : product.cookie),
    ]),
  )
}

async function browserRows(run: Run, defer: Defer, small: Dashboard, large: Dashboard): Promise<Row[]> {
  const tab = await openTab(defer)
  const timed = await timeEach(
    run,
    await visits(tab, small, 1000),
    await visits(tab, large, run.isQuick ? 10_000 : 100_000),
    async (both) => ({ small: await both.small(), large: await both.large() }),
  )
  const ofProjects = timed.filter(({ name }) => name.startsWith('/projects'))
  const others = timed.filter((page) => !ofProjects.includes(page))
  return [
    growthRow('loaded pages', others, SMALL, 2),
    slowestRow('loaded page', others, 1000),
    slowestRow('loaded page of a project', ofProjects, 1000),
  ]
}

export const dashboard: Measure = {
  name: 'dashboard',
  take: (run) =>
    withScope(async (defer) => {
      const large = await withHistory(defer, run.isQuick ? 50_000 : 1_000_000)
      const small = await withHistory(defer, 10_000)
      const rounds = run.isQuick ? 3 : 7
      const queries = await timeEach(run, small.queries, large.queries, (both) => medians(rounds, both))
      const pages = await timeEach(run, small.pages, large.pages, (both) => medians(rounds, both))
      return [
        growthRow('dashboard queries', queries, SMALL, 2),
        growthRow('dashboard pages', pages, SMALL, 2),
        slowestRow('dashboard query', queries, 50),
        ...(await browserRows(run, defer, small, large)),
      ]
    }),
}
