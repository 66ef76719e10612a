import { randomInt } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Breach, check, type Verdict } from './checker.ts'
import { type Backend, dealFaults, type FaultName } from './faults.ts'
import { readOptions } from './options.ts'
import { Random } from './random.ts'
import { storm, untilQuiet, untilRead } from './storm.ts'
import { createWorld } from './world.ts'

const MAX_SHOWN = 20

const options = readOptions()
const seed = options.seed ?? String(randomInt(1_000_000))
const closers: (() => unknown)[] = []
const say = (text: string): void =>
  console.error(`${(performance.now() / 1000).toFixed(0).padStart(4)} s  ${text}`)

async function closeAll(): Promise<void> {
  for (let close = closers.pop(); close; close = closers.pop()) await close()
}

async function runOn(backend: Backend, mentions: number, faults: FaultName[]): Promise<Verdict> {
  const folder = mkdtempSync(join(tmpdir(), 'waggle-chaos-'))
  const random = new Random(`${seed}/${backend}`)
  let isKept = true
  closers.push(() =>
    isKept ? say(`The database and logs are kept in ${folder}`) : rmSync(folder, { recursive: true }),
  )
  const { lease: leaseSeconds, without } = options
  const world = await createWorld({ folder, backend, leaseSeconds, without, random }, (close) =>
    closers.push(close),
  )
  const { fleet, crowd, relay } = world

  await fleet.addOneOfEachRole()
  // What a channel holds before its first reading may count as older than the mapping.
  if (!(await untilRead(world))) throw new Error('The channels were never read.')
  for (let count = 1; count < options.workers; count++) await fleet.addOneOfEachRole()
  await storm(world, random, mentions, faults, (names) =>
    say(`${backend}: ${crowd.waiting.size} waiting; ${names.join(', ')}`),
  )
  say(`${backend}: the faults are over, with ${crowd.waiting.size} waiting`)
  if (!(await untilQuiet(world))) say(`${backend}: Waggle stopped making progress with work left`)

  const verdict = check(world.received, crowd.rights)
  const counts = {
    ...verdict.endings,
    overQuota: relay.stats.quotaRefusals.size,
    crashes: fleet.crashes.length,
  }
  say(`${backend}: ${JSON.stringify(counts)}`)
  for (const { breach, subject, problem } of verdict.findings.slice(0, MAX_SHOWN))
    say(`${backend}: ${breach}: ${subject}: ${problem}`)
  const isAmiss = verdict.findings.length > 0 || fleet.crashes.length > 0
  isKept = options.keep === true || (isAmiss && without.length === 0)
  return verdict
}

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => closeAll().finally(() => process.exit(1)))

say(`seed ${seed}`)
const hands = dealFaults(new Random(seed), options.only, options.faults, options.backend)
const verdicts: Verdict[] = []
for (const { backend, faults } of hands)
  verdicts.push(await runOn(backend, Math.ceil(options.mentions / hands.length), faults).finally(closeAll))

const findings = verdicts.flatMap((verdict) => verdict.findings)
const countOf = (wanted: Breach): number => findings.filter(({ breach }) => breach === wanted).length
const totals = {
  mentions: verdicts.reduce((sum, { mentions }) => sum + mentions, 0),
  faults: hands.flatMap(({ faults }) => faults).length,
  lost: countOf('lost'),
  duplicated: countOf('duplicated'),
  unauthorised: countOf('unauthorised'),
}
const inWords = Object.entries(totals).map(([name, count]) => `${count} ${name}`)
console.log(options.json ? JSON.stringify(totals) : inWords.join(', '))
process.exitCode = findings.length > 0 ? 1 : 0
