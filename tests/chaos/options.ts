import { Command, InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { BACKENDS, type Backend, FAULT_NAMES, type FaultName } from './faults.ts'
import { SAFEGUARDS, type Safeguard } from './safeguards.ts'

export interface Options {
  seed?: string
  mentions: number
  faults: number
  workers: number
  lease: number
  backend: readonly Backend[]
  only: FaultName[]
  without: readonly Safeguard[]
  keep?: true
  json?: true
}

const atLeast =
  (least: number) =>
  (text: string): number => {
    if (!/^\d+$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`Give a whole number from ${least} up.`)
    return Number(text)
  }

export function readOptions(): Options {
  const safeguards = Object.keys(SAFEGUARDS) as Safeguard[]
  return new Command('npm run chaos --')
    .description('Runs real workers under faults, and counts what was lost, duplicated or unauthorised.')
    .option('--seed <text>', 'fixes the mentions, decisions and faults (default: a new one)')
    .option('--mentions <count>', 'in all', atLeast(1), 10_000)
    .option('--faults <count>', 'in all', atLeast(0), 9 * FAULT_NAMES.length)
    .option('--workers <count>', 'processes of each role', atLeast(1), 2)
    .option('--lease <seconds>', "the workers' lease", atLeast(1), 2)
    .addOption(new Option('--backend <names...>', 'queues').choices(BACKENDS).default([...BACKENDS], 'both'))
    .addOption(
      new Option('--only <kinds...>', 'kinds of fault').choices(FAULT_NAMES).default(FAULT_NAMES, 'all'),
    )
    .addOption(
      new Option('--without <names...>', 'safeguards to defeat').choices(safeguards).default([], 'none'),
    )
    .option('--keep', "keep each backend's database and logs")
    .option('--json', 'end with the counts as JSON')
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse()
    .opts()
}
