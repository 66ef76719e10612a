import { readFileSync, writeFileSync } from 'node:fs'
import { Readable } from 'node:stream'
import { format } from 'node:util'
import { expect, onTestFinished, vi } from 'vitest'
import { runCommand } from '../../apps/cli/scripts/source-program.ts'
import { scratchFolder } from '../support/folders.ts'
import { commandsIn, PAGES, textOf } from './manual.ts'

/** Runs `waggle` in this process, which spares a start for each line. */
async function runHere(args, input) {
  let output = ''
  const say = (...parts) => {
    output += `${format(...parts)}\n`
    return true
  }
  const spies = [
    vi.spyOn(console, 'log').mockImplementation(say),
    vi.spyOn(console, 'error').mockImplementation(say),
    vi.spyOn(process.stdout, 'write').mockImplementation(say),
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)])),
  ]
  try {
    await runCommand(args)
    return { status: process.exitCode ?? 0, output }
  } finally {
    process.exitCode = undefined
    for (const spy of spies) spy.mockRestore()
  }
}

function blocksUnder(page, heading) {
  const nodes = PAGES.get(page)
  const rest = nodes.slice(nodes.findIndex((node) => node.type === 'heading' && textOf(node) === heading) + 1)
  const end = rest.findIndex(({ type }) => type === 'heading')
  return rest.slice(0, end).filter(({ type }) => type === 'code')
}

/**
 * Does what a section of the manual says, in an empty folder: saves its files and runs its commands, which must succeed.
 * `values` fills its placeholders. `after` and `instead` are keyed by how a line starts. The first does what the reader does
 * next, given the line's output; the second stands in for the line. `typed` is what a prompt is given.
 */
export async function follow(
  page,
  heading,
  { env, values, files = {}, typed = '', after = {}, instead = {} },
) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  const startedIn = process.cwd()
  process.chdir(scratchFolder())
  onTestFinished(() => process.chdir(startedIn))
  for (const [name, text] of Object.entries(files)) writeFileSync(name, text)

  const filled = (text) =>
    Object.entries(values).reduce((done, [name, value]) => done.replaceAll(name, value), text)
  const unused = new Set([...Object.keys(after), ...Object.keys(instead)])
  function hookFor(hooks, line) {
    const start = Object.keys(hooks).find((key) => line.startsWith(key))
    unused.delete(start)
    return hooks[start]
  }

  for (const { lang, meta, value } of blocksUnder(page, heading)) {
    if (lang !== 'sh') writeFileSync(meta.replace('file=', ''), `${filled(value)}\n`)
    for (const { words, input } of lang === 'sh' ? commandsIn(value) : []) {
      const line = words.join(' ')
      const [program, ...args] = words.map(filled)
      const standIn = hookFor(instead, line)
      if (standIn) {
        await standIn(args)
        continue
      }
      expect(program).toBe('waggle')
      const { status, output } = await runHere(args, input ? readFileSync(input, 'utf8') : typed)
      expect(status, `${line}\n${output}`).toBe(0)
      await hookFor(after, line)?.(output)
    }
  }
  expect([...unused], 'lines that the section no longer has').toEqual([])
}
