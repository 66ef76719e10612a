// What the root's npm scripts do. It runs before anything is installed, so it imports only Node.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { ensureProgram } from './programs.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const [task, ...args] = process.argv.slice(2)
// npm would link to its temporary clone, delete that, and report success.
if (task === 'prepare' && process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error(
    'npm cannot install Waggle globally from git. Clone it, run `npm pack`, and install the tarball.',
  )
  process.exit(1)
}
Object.assign(process.env, {
  NEXT_TELEMETRY_DISABLED: '1',
  TURBO_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  // Whatever the npm that called us was told, the build needs its tools in this folder.
  npm_config_global: 'false',
  npm_config_dry_run: 'false',
})

/** @param {string} command @param {string[]} commandArgs */
function run(command, ...commandArgs) {
  // While packing, stdout belongs to npm, which prints the tarball's name there.
  const stdio = ['inherit', task === 'prepare' ? 2 : 'inherit', 'inherit']
  const { status } = spawnSync(command, commandArgs, { cwd: root, stdio })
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

// npm also runs `prepare` after a plain `npm install`. It sets this variable only when it packs, as it does for a git URL.
if (task === 'prepare' && !process.env.npm_package_resolved) process.exit(0)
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
