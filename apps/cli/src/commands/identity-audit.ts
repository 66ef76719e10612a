import { statSync, writeFileSync } from 'node:fs'
import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { Refusal } from '@waggle/core/errors'
import type { FileAudit } from '@waggle/team/identity-files'
import { example } from '../help.ts'
import { readText } from '../input.ts'
import { print, printable, table } from '../output.ts'
import type { Program } from '../program.ts'

const indented = (value: unknown): string => JSON.stringify(value, null, 2)

function save(output: string, source: string, value: unknown): void {
  const [to, from] = [output, source].map((path) => statSync(path, { throwIfNoEntry: false }))
  if (to && to.ino === from?.ino && to.dev === from.dev)
    throw new Refusal('invalid', 'The output would overwrite the file that was read. Name another.')
  writeFileSync(output, `${indented(value)}\n`)
}

function describeAudit({ ok, personas, findings, repairPlan, notChecked, rosterProblem }: FileAudit): string {
  const roster = table(
    ['PERSONA', 'DEFINITIONS', 'RUNTIMES', 'KEY TO MENTION'],
    personas.map(({ persona, definitions, runtimes, pubkey }) => [
      persona,
      definitions.length,
      runtimes.length,
      pubkey,
    ]),
    'There are no personas.',
  )
  const found = findings.flatMap(({ code, subject, message, candidates }) => [
    `  ${subject}: ${message} (${code})`,
    ...candidates.map((candidate) => `    ${candidate}`),
  ])
  const steps = repairPlan.map(
    ({ subjects, action }, index) => `  ${index + 1}. ${subjects.join(', ')}: ${action}`,
  )
  const lines = [
    ...(findings.length > 0
      ? ['Findings:', ...found, '', 'Repair plan (nothing has been changed):', ...steps, '']
      : []),
    ...(rosterProblem ? [`The channel's roster could not be read: ${rosterProblem}.`] : []),
    ...(notChecked.length > 0 ? [`Not checked: ${notChecked.join(', ')}.`] : []),
    ok ? 'The audit passed.' : 'The audit failed.',
  ]
  return [roster, '', ...lines.map(printable)].join('\n')
}

function addMapping(text: string, given = new Map<string, string>()): Map<string, string> {
  const [, id, persona] = /^(.+)=(.+)$/.exec(text) ?? []
  if (!id || !persona || given.has(id)) throw new InvalidArgumentError('Give ID=PERSONA, once for each id.')
  return given.set(id, persona)
}

export function addIdentityAuditCommands(program: Program): void {
  const audit = program
    .command('identity-audit')
    .description('check that each persona has one definition, one runtime and one key; changes nothing')
    .requiredOption('--input <file>', 'JSON or YAML with definitions and runtimes, or - for standard input')
    .option('--channel-id <uuid>', 'also check membership, by running `buzz channels members`')
    .option('--output <file>', 'also save the report there, as JSON')
    .addHelpText('after', example('waggle identity-audit --input roster.json --output report.json'))
    .action(async ({ input, channelId, output }) => {
      const { auditFile } = await import('@waggle/team/identity-files')
      const report = await auditFile(await readText(input), channelId)
      if (output) save(output, input, report)
      print(program, report, describeAudit)
      if (!report.ok) process.exitCode = 1
    })
  for (const flag of ['apply', 'confirm']) {
    audit.addOption(new Option(`--${flag} [anything]`).hideHelp())
    audit.on(`option:${flag}`, () =>
      audit.error(
        `error: --${flag} is refused. The audit is read-only, and its repair plan is for a person to carry out.`,
      ),
    )
  }

  program
    .command('identity-export')
    .description("make the audit's input from Buzz Desktop's store, leaving out keys and free text")
    .requiredOption('--store <file>', "Desktop's agents/managed-agents.json")
    .option('--map <id=persona>', 'say which persona a definition is; can be repeated', addMapping)
    .option('--output <file>', 'save it there, instead of printing it')
    .addHelpText('after', example('waggle identity-export --store managed-agents.json --output roster.json'))
    .action(async ({ store, map, output }) => {
      const roster = (await import('@waggle/team/identity-files')).exportDesktopStore(store, map)
      if (output) save(output, store, roster)
      print(program, roster, () => (output ? `Saved ${output}.` : indented(roster)))
    })
}
