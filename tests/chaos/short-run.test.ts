import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { test } from 'vitest'
import { findProgram } from '../../scripts/programs.js'

const MAIN = fileURLToPath(new URL('main.ts', import.meta.url))
const OPTIONS = { concurrent: true, timeout: 300_000 }
const SOUND = { status: 0, lost: 0, duplicated: 0, unauthorised: 0 }

/** Each of these faults strikes once. */
function chaos(options, faults) {
  const args = [...options.split(' '), '--json', '--faults', faults.length, '--only', ...faults]
  return new Promise((resolve, reject) => {
    execFile(process.execPath, ['--import', 'tsx', MAIN, ...args], (error, stdout, log) =>
      stdout ? resolve({ ...JSON.parse(stdout), status: error?.code ?? 0, log }) : reject(error),
    )
  })
}

test('on PostgreSQL, with two workers of each role, faults cost nothing', OPTIONS, async ({ expect }) => {
  const result = await chaos('--seed 1 --backend postgres --mentions 200', [
    ...['kill-intake', 'kill-runners-mid-write', 'pause-publisher', 'restart-postgres'],
    ...['long-outage', 'drop-acks', 'drop-live-frames', 'skew-worker-clocks'],
  ])
  expect(result, result.log).toMatchObject({ ...SOUND, mentions: 200, faults: 8 })
  expect(result.log).toMatch(/"refunded":\d/)
})

if (findProgram('redis'))
  test('on Redis, faults cost nothing', OPTIONS, async ({ expect }) => {
    const faults = ['empty-redis', 'kill-publisher', 'pause-runner', 'half-open-sockets']
    const result = await chaos('--seed 2 --backend redis --workers 1 --mentions 100', faults)
    expect(result, result.log).toMatchObject({ ...SOUND, mentions: 100, faults: 4 })
    expect(result.log).toMatch(/"refunded":\d/)
  })

test('with safeguards defeated, each of the three counts rises', OPTIONS, async ({ expect }) => {
  const { status, lost, duplicated, unauthorised, log } = await chaos(
    '--seed 3 --backend postgres --workers 1 --mentions 100 --without resending dispatch-record denials',
    ['rate-limit', 'kill-runners-mid-write'],
  )
  expect(status).toBe(1)
  expect(Math.min(lost, duplicated, unauthorised), log).toBeGreaterThan(0)
})
