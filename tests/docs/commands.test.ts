import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createProgram } from '../../apps/cli/scripts/source-program.ts'
import { examplesOf } from '../../apps/cli/src/help.ts'
import { counting, withProgress } from '../../apps/cli/src/progress.ts'
import { WAGGLE } from '../support/command.ts'
import { commandsIn, nodesWhere, ROOT } from './manual.ts'

const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)]
const pathOf = (command) => (command.parent ? `${pathOf(command.parent)} ${command.name()}` : 'waggle')

/** The real parser with nothing behind it. It gives the command that was reached, or throws. */
function parser({ isLenient = false } = {}) {
  const program = createProgram()
  let reached = null
  for (const command of everyCommand(program)) {
    command.configureOutput({ writeOut() {}, writeErr() {} })
    if (command.commands.length === 0)
      command.action(() => {
        reached = pathOf(command)
      })
    if (!isLenient) continue
    for (const option of command.options) option.mandatory = false
    for (const argument of command.registeredArguments) argument.required = false
  }
  return (args) => {
    reached = null
    try {
      program.parse(args, { from: 'user' })
    } catch (error) {
      if (error.exitCode !== 0 && !(isLenient && error.code === 'commander.help')) throw error
    }
    return reached
  }
}

/** The arguments of each call of `waggle`, which in Compose is the `admin` service. */
const callsIn = (script) =>
  commandsIn(script).flatMap(({ words }) => {
    const start = words.findIndex((word) => word === 'waggle' || (word === 'admin' && words[0] === 'docker'))
    return start < 0 ? [] : [words.slice(start + 1)]
  })

function faultsOf(nodes, parse) {
  const calls = nodes.flatMap(({ place, value }) => callsIn(value).map((args) => ({ place, args })))
  expect(calls.length).toBeGreaterThan(30)
  return calls.flatMap(({ place, args }) => {
    try {
      parse(args)
      return []
    } catch (error) {
      return [`${place}: waggle ${args.join(' ')}: ${error.message}`]
    }
  })
}

const shellBlocks = nodesWhere(({ type, lang }) => type === 'code' && lang === 'sh')
const spans = nodesWhere(({ type }) => type === 'inlineCode').filter(
  ({ page }) => !page.includes('reference'),
)

test("each command's help has an example of that command, which the parser takes", () => {
  const parse = parser()
  for (const command of everyCommand(createProgram())) {
    const reached = callsIn(examplesOf(command).join('\n')).map(parse)
    expect(`${reached[0]} `, `the example of ${pathOf(command)}`).toContain(`${pathOf(command)} `)
  }
})

test('a reader that leaves early causes no error', async () => {
  const child = spawn(process.execPath, [WAGGLE, '--help'])
  child.stdout.destroy()
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]])
})

test('the parser takes every `waggle` line in the manual', () => {
  expect(faultsOf(shellBlocks, parser())).toEqual([])
})

test('the commands and flags that its sentences name exist', () => {
  const named = spans.filter(({ value }) => value.startsWith('waggle ') && !value.endsWith('…'))
  expect(faultsOf(named, parser({ isLenient: true }))).toEqual([])
})

test('the npm scripts that it names exist', () => {
  const scriptsOf = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8')).scripts
  const named = [...shellBlocks, ...spans].flatMap(({ value }) => [
    ...value.matchAll(/npm run ([\w-]+)(?: -w @waggle\/(\w+))?/g),
  ])
  expect(named.length).toBeGreaterThan(0)
  for (const [, script, workspace] of named)
    expect(scriptsOf(workspace ? `packages/${workspace}` : '.')).toHaveProperty(script)
})

test.each([
  [true, /^\r.\[KStoring: 1,200 of 5,000 rows… \d+ s\r.\[K$/],
  [false, /^$/],
])(
  'progress is drawn and cleared only on a terminal, even if the work fails (%s)',
  async (isTTY, expected) => {
    let written = ''
    const stderr = {
      isTTY,
      write(text) {
        written += text
      },
    }
    const spy = vi.spyOn(process, 'stderr', 'get').mockReturnValue(stderr)
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
    onTestFinished(() => {
      vi.useRealTimers()
      spy.mockRestore()
    })
    const failing = withProgress('Reading', async (report) => {
      counting(report, 'Storing', 'rows')(1200, 5000)
      vi.advanceTimersToNextTimer()
      throw new Error('the disk is full')
    })
    await expect(failing).rejects.toThrow('the disk is full')
    vi.advanceTimersToNextTimer()
    expect(written).toMatch(expected)
  },
)
