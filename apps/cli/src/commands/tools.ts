import { writeFile } from 'node:fs/promises'
import { type CommandUnknownOpts, InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { Refusal } from '@waggle/core/errors'
import { parseJson } from '@waggle/core/json'
import type { ToolCommand, ToolFlag } from '@waggle/tools/commands'
import { anywhere, attachFile, type ToolInput } from '@waggle/tools/files'
import type { Api } from '../api.ts'
import { example } from '../help.ts'
import { parseCount, readText } from '../input.ts'
import { print, printJson } from '../output.ts'
import type { Program } from '../program.ts'
import { counting, type Report, withProgress } from '../progress.ts'
import { callTool, TOOL_COMMANDS, withToolApi } from '../tool-client.ts'
import { commandNameOf, exampleOf } from './tool-example.ts'

const PROGRESS_MS = 500

function parseBoolean(text: string): boolean {
  if (text !== 'true' && text !== 'false') throw new InvalidArgumentError('Give true or false.')
  return text === 'true'
}

function checkJson(text: string): string {
  if (text.startsWith('@') || parseJson(text) !== undefined) return text
  throw new InvalidArgumentError('Give JSON, or @FILE for a JSON or YAML file.')
}

function optionOf({ name, description, type, choices }: ToolFlag): Option<string, unknown, unknown, unknown> {
  const option = (value: string, hint = ''): Option<string> =>
    new Option<string>(`--${name} ${value}`, description + hint)
  if (type === 'boolean') return option('[true|false]').argParser(parseBoolean)
  if (type === 'number') return option('<number>').argParser(parseCount)
  if (type === 'json') return option('<json|@file>').argParser(checkJson)
  if (type === 'list')
    return option('<text>', ' Can be repeated.').argParser((text, given: string[] = []) => [...given, text])
  return choices ? option('<choice>').choices(choices) : option('<text>')
}

async function inputOf({ flags }: ToolCommand, options: ToolInput): Promise<ToolInput> {
  const input: ToolInput = {}
  for (const { name, type } of flags) {
    const value = options[name]
    if (type !== 'json' || typeof value !== 'string') input[name] = value
    else if (value.startsWith('@'))
      input[name] = (await import('@waggle/core/documents')).parseYamlOrJson(await readText(value.slice(1)))
    else input[name] = parseJson(value)
  }
  return attachFile(input, anywhere)
}

/** Reports how much of an import is stored, until the function that it returns is called. */
function followImport(api: Api, projectId: string, report: Report): () => void {
  const timer = setInterval(async () => {
    const progress = await api.sd.evidence_progress.query({ projectId }).catch(() => null)
    if (progress) counting(report, 'Storing', 'pieces of evidence')(progress.done, progress.total)
  }, PROGRESS_MS)
  return () => clearInterval(timer)
}

function callShowingProgress(api: Api, { name }: ToolCommand, input: ToolInput): Promise<unknown> {
  const doing = name.startsWith('export_')
    ? 'Exporting'
    : input.file instanceof Object
      ? 'Reading the file'
      : 'Working'
  return withProgress(doing, (report) => {
    const isFollowed = name === 'evidence_import' && process.stderr.isTTY
    return callTool(api, name, input).finally(
      isFollowed ? followImport(api, String(input.projectId), report) : null,
    )
  })
}

/** An export's `content` is printed or saved as it is, and `ok: false` fails the command. */
async function show(program: Program, result: unknown, out: unknown): Promise<void> {
  const { content, ok, ...rest }: { content?: string; ok?: boolean } = result ?? {}
  if (ok === false) process.exitCode = 1
  if (typeof out === 'string') {
    if (content === undefined) throw new Refusal('invalid', 'There is no file to save.')
    await writeFile(out, content)
    print(program, { ...rest, path: out }, () => `Saved ${out}.`)
  } else if (program.opts().json) printJson(result)
  else process.stdout.write(content ?? (await import('@waggle/core/documents')).formatYaml(result))
}

export function addToolCommands(program: Program): void {
  for (const tool of TOOL_COMMANDS) {
    const [summary = ''] = tool.description.split(/\.(?: |$)/)
    const command: CommandUnknownOpts = program
      .command(commandNameOf(tool))
      .summary(summary.replace(/^./, (letter) => letter.toLowerCase()))
      .description(tool.description)
      .addHelpText('after', () => example(exampleOf(tool)))
    for (const flag of tool.flags) command.addOption(optionOf(flag).makeOptionMandatory(flag.isRequired))
    if (tool.name.startsWith('export_'))
      command.option('--out <file>', 'Save it there, instead of printing it.')
    command.option('--agent <name>', 'On the data folder: act as this agent, not as whoever is logged in.')
    command.option('--persona <slug>', 'Act with the key that `waggle pack connect` saved for this persona.')
    command.action(async () => {
      const options: ToolInput & { agent?: string; persona?: string } = command.opts()
      const input = await inputOf(tool, options)
      const result = await withToolApi(program, { agent: options.agent, persona: options.persona }, (api) =>
        callShowingProgress(api, tool, input),
      )
      await show(program, result, options.out)
    })
  }
}
