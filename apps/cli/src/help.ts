import { type CommandUnknownOpts, Help, type Option } from '@commander-js/extra-typings'
import type { Program } from './program.ts'

const HEADING = '\nExample:\n  '

/** For `.addHelpText('after', …)`. */
export const example = (...lines: string[]): string => HEADING + lines.join('\n  ')

/** The examples that end a command's `--help`. */
export function examplesOf(command: CommandUnknownOpts): string[] {
  const before = command.configureOutput()
  let help = ''
  command.configureOutput({
    writeOut: (text) => {
      help += text
    },
  })
  command.outputHelp()
  command.configureOutput(before)
  return help.split(HEADING)[1]?.trimEnd().split('\n  ') ?? []
}

export const describeOption = (option: Option): string =>
  `${new Help().optionDescription(option)}${option.mandatory ? ' (required)' : ''}`.trim()

/** Call it before any command is added, since a command copies these settings as it is made. */
export function addHelp(program: Program): void {
  program
    .configureHelp({
      showGlobalOptions: true,
      optionDescription: describeOption,
      subcommandTerm: (command) => command.name(),
    })
    .showHelpAfterError('Add --help for the options and an example.')
    .addHelpText('after', example('waggle demo', 'waggle mapping apply --help'))
    .addHelpText('afterAll', ({ command }) => {
      const [first] = command.commands
      return first && command.parent ? example(...examplesOf(first)) : ''
    })
}
