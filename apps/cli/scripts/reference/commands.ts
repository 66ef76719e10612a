import { type CommandUnknownOpts, Help, type Option } from '@commander-js/extra-typings'
import { TOOL_LIST } from '@waggle/tools'
import { describeOption, examplesOf } from '../../src/help.ts'
import { createProgram } from '../source-program.ts'
import { capitalised, code, page, table } from './markdown.ts'

const help = new Help()
/** Every tool's command has these, so the page says them once. */
const SHARED_TOOL_FLAGS = ['--agent', '--persona']

const toolOf = (command: CommandUnknownOpts): (typeof TOOL_LIST)[number] | undefined =>
  TOOL_LIST.find(({ name }) => name === command.name().replaceAll('-', '_'))

const optionRows = (options: readonly Option[]): string[][] =>
  options
    .filter(({ hidden }) => !hidden)
    .map((option) => [code(option.flags), capitalised(describeOption(option))])

const exampleBlock = (command: CommandUnknownOpts): string =>
  ['```sh', ...examplesOf(command), '```'].join('\n')

function commandBlocks(command: CommandUnknownOpts): string[] {
  if (command.commands.length > 0) return command.commands.flatMap(commandBlocks)
  const argumentRows = command.registeredArguments
    .map((argument) => [code(argument.name()), capitalised(help.argumentDescription(argument))])
    .filter(([, meaning]) => meaning)
  return [
    `### ${code(help.commandUsage(command).replace(' [options]', ''))}`,
    `${capitalised(command.description())}.`,
    table(['Takes', 'Meaning'], [...argumentRows, ...optionRows(command.options)]),
    exampleBlock(command),
  ]
}

export function commandsPage(): string {
  const program = createProgram()
  const commands = program.commands.filter((command) => !toolOf(command))
  const headings = new Set(commands.map((command) => command.helpGroup()))
  return page('Commands', [
    "The design store's commands are under [Tools](tools.md). The exit code is 0 for success, 1 for a refusal or a failed check,\nand 2 for wrong usage. Long work shows its progress on standard error, if that is a terminal. Every command takes:",
    table(['Option', 'Meaning'], optionRows(program.options)),
    ...[...headings].flatMap((heading) => [
      `## ${heading.replace(/:$/, '')}`,
      ...commands.filter((command) => command.helpGroup() === heading).flatMap(commandBlocks),
    ]),
  ])
}

export function toolsPage(): string {
  const isShared = ({ long }: Option): boolean => SHARED_TOOL_FLAGS.includes(long ?? '')
  const commands = createProgram().commands.filter(toolOf)
  return page('Tools', [
    "The [design store](../design-store.md)'s catalogue. `project_create` is the command `waggle project-create`, the tRPC procedure\n`sd.project_create`, and `sd_project_create` over MCP and in workflows. Flags are the input's fields, but for `--out` and these,\nwhich every command here takes:",
    table(['Option', 'Meaning'], optionRows(commands[0]?.options.filter(isShared) ?? [])),
    ...commands.flatMap((command) => {
      const tool = toolOf(command)
      return [
        `## ${code(tool?.name ?? '')}`,
        `${command.description()}${tool?.forPeople ? ' Not offered to agents.' : ''}`,
        table(['Option', 'Meaning'], optionRows(command.options.filter((option) => !isShared(option)))),
        exampleBlock(command),
      ]
    }),
  ])
}
