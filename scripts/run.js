// What `npm start`, `npm test`, `npm run acceptance` and `npm run build` do. It runs before anything is installed, so it imports only Node.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { ensureProgram } from './programs.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const [task, ...args] = process.argv.slice(2)
Object.assign(process.env, {
  NEXT_TELEMETRY_DISABLED: '1',
  TURBO_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
})

/** @param {string} command @param {string[]} commandArgs */
function run(command, ...commandArgs) {
  const { status } = spawnSync(command, commandArgs, { cwd: root, stdio: 'inherit' })
  if (status !== 0) process.exit(status ?? 1)
}

function install() {
  const marker = `${root}node_modules/.installed-lockfile`
  const lockfile = createHash('sha256')
    .update(readFileSync(`${root}package-lock.json`))
    .digest('hex')
  if (existsSync(marker) && readFileSync(marker, 'utf8') === lockfile) return
  // No dependency needs its install script, and Prisma's would download an engine that Waggle does not use.
  const verb = existsSync(`${root}node_modules`) ? ['install', '--no-save'] : ['ci']
  run('npm', ...verb, '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error')
  writeFileSync(marker, lockfile)
}

function test() {
  const missing = ['redis', 'chromium'].filter((program) => !ensureProgram(program))
  const warning = missing.map(
    (program) => `!!! SKIPPED: every test that needs ${program}; it could not be installed.`,
  )
  if (missing.length > 0 && process.env.CI) {
    console.error([...warning, '!!! In CI a skip is a failure.'].join('\n'))
    process.exit(1)
  }
  run('npx', 'vitest', 'run')
  if (!missing.includes('chromium')) run('npx', 'playwright', 'test')
  if (missing.length > 0) console.error(`\n${warning.join('\n')}\n`)
}

install()
run('npx', 'turbo', 'run', 'build', '--output-logs=errors-only')
if (task === 'test') test()
if (task === 'acceptance' || task === 'engagement')
  run('npx', 'vitest', 'run', `--project=${task}`, '--reporter=verbose', '--bail=1')
if (task === 'chaos') run('npx', 'tsx', 'tests/chaos/main.ts', ...args)
if (task === 'start') {
  process.argv.splice(2, Number.POSITIVE_INFINITY, 'demo', ...args)
  await import('../apps/cli/bin/waggle.js')
}
