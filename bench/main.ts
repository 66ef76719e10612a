import { availableParallelism, cpus, loadavg, totalmem } from 'node:os'
import { resolve } from 'node:path'
import { Command, Option } from '@commander-js/extra-typings'
import type { Row, Run } from './measure.ts'
import { MEASURES } from './measures/index.ts'
import { toJson, toMarkdown } from './report.ts'
import { closeEveryScope } from './scope.ts'

const names = MEASURES.map(({ name }) => name)
const program = new Command('npm run bench --')
  .description('Times the built product against its targets. docs/performance.md has the method.')
  .addOption(new Option('--only <names...>', 'take just these measures').choices(names))
  .addOption(new Option('--skip <names...>', 'leave these measures out').choices(names))
  .option('--quick', 'use small sizes, for development')
  .option('--json', 'end with the results as one line of JSON')
  .option('--workers <roles...>', 'the roles of each worker process', ['intake,publisher,canvas', 'runner'])
  .option('--profile <folder>', "write the workers' processor profiles there")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
const { only = names, skip = [], quick = false, json, workers, profile } = program.parse().opts()
if (process.platform !== 'linux') program.error('The benchmark reads /proc, so it needs Linux.')

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => void closeEveryScope().finally(() => process.exit(1)))

const run: Run = {
  isQuick: quick,
  workers,
  profileFolder: profile && resolve(profile),
  note: (subject, figures) => console.log(`${subject}: ${toJson(figures)}`),
}
run.note('Machine', {
  processor: cpus()[0]?.model,
  cores: availableParallelism(),
  memoryGb: totalmem() / 2 ** 30,
  node: process.version,
  load: loadavg()[0],
  workers,
})

const results: Row[] = []
for (const { name, take } of MEASURES.filter(({ name }) => only.includes(name) && !skip.includes(name))) {
  const startedAt = performance.now()
  const rows = await take(run).catch((error: unknown): Row[] => {
    console.error(`The measure ${name} failed.`, error)
    return [{ name, waggle: null, reference: null, referenceName: '', unit: '', target: 'runs', met: false }]
  })
  results.push(...rows.map((row) => (quick ? { ...row, name: `${row.name} (quick)` } : row)))
  run.note(`Took ${name}`, { seconds: (performance.now() - startedAt) / 1000 })
}

console.log(`\n${toMarkdown(results)}`)
if (quick) console.log('\nThis was a quick run. Its sizes are too small to judge the targets by.')
if (json) console.log(`\n${toJson({ results })}`)
