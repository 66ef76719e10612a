import { startTestRelay } from '@waggle/test-relay'
import { timeAuditLog, timeBackup, timeCanvas, timeRun, timeTeam } from '../features/commands.ts'
import { INTERFACES, type Stage } from '../features/stage.ts'
import { timeDiagrams, timeTools } from '../features/tools.ts'
import { atMost, compare, type Measure, type Row } from '../measure.ts'
import { scratchFolder, withScope } from '../scope.ts'
import { percentile } from '../statistics.ts'
import { addEvents, mapChannels } from '../store/history.ts'
import { interfacesOf } from '../store/interfaces.ts'
import { startProduct } from '../store/product.ts'
import { addSurvey } from '../store/project.ts'
import { growthRow, slowestRow, type Timed, worst } from '../store/rows.ts'

const TOUR = [timeCanvas, timeTools, timeDiagrams, timeTeam, timeAuditLog, timeRun, timeBackup]
/** These take in whole files or logs, whose size has no bound that a time could go with. */
const BULK = /^(evidence_import|audit|backup|restore) /

const median = (times: number[] = []): number => percentile(times, 50) as number

/** Milliseconds by feature and interface, on a deployment with that share of the full size. */
function timeFeatures(share: number): Promise<Map<string, number[]>> {
  return withScope(async (defer) => {
    const scaled: Stage['scaled'] = (count) => Math.ceil(count * share)
    const relay = await startTestRelay({ quotas: 'lifted' })
    defer(() => relay.close())
    const product = await startProduct(defer, async (host) => {
      await mapChannels(host, relay)
      await addEvents(host, scaled(20_000))
    })
    const times = new Map<string, number[]>()
    const stage: Stage = {
      ...product,
      ...(await interfacesOf(defer, product, scratchFolder(defer))),
      ...(await addSurvey(product, scaled(100_000))),
      relay,
      scaled,
      async time(feature, through, action) {
        const startedAt = performance.now()
        const result = await action()
        const name = `${feature} (${through})`
        times.set(name, [...(times.get(name) ?? []), performance.now() - startedAt])
        return result
      },
    }
    for (const part of TOUR) await part(stage)
    return times
  })
}

/** The import of a CSV is itself held against PostgreSQL's `COPY`. */
function importRow(timed: Timed[]): Row {
  const imports = timed.filter(({ name }) => /^evidence_import .*API/.test(name))
  const { name, large } = worst(imports, ({ large }) => large)
  return compare({
    name: `Slowest format: ${name}`,
    waggle: large,
    reference: imports.find((each) => each.name.includes('csv'))?.large ?? null,
    referenceName: 'the same answers as CSV',
    unit: 'ms',
    target: atMost(2),
  })
}

export const features: Measure = {
  name: 'features',
  async take(run) {
    const share = run.isQuick ? 0.1 : 1
    const tenth = await timeFeatures(share / 10)
    const timed = Array.from(await timeFeatures(share), ([name, large]) => {
      const times = { small: median(tenth.get(name)), large: median(large) }
      run.note(`${name} (ms)`, times)
      return { name, ...times }
    })
    const bounded = timed.filter(({ name }) => !BULK.test(name))
    return [
      ...INTERFACES.map((through) =>
        slowestRow(
          'feature',
          bounded.filter(({ name }) => name.endsWith(`(${through})`)),
          1000,
        ),
      ),
      importRow(timed),
      growthRow('features', timed, 'on a tenth of the input', 10),
    ]
  },
}
