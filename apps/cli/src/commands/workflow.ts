import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { parseCount, readText } from '../input.ts'
import { print, table } from '../output.ts'
import type { Group, Program } from '../program.ts'

const KINDS = {
  workflow: { router: 'workflows', schema: 'workflowJsonSchema', sample: 'refund' },
  connector: { router: 'connectors', schema: 'manifestJsonSchema', sample: 'orders' },
} as const

const NEXT_STEPS = {
  workflow: (name: string): string => `To use it, give an agent \`workflow: ${name}\` in its mapping.`,
  connector: (name: string): string =>
    `If it takes a credential, store that with \`waggle vault set connector ${name}\`. Then: waggle connector grant ${name}`,
}

/** `apply`, `show` and `schema`, which workflows and connectors have in common. */
export function addVersionedCommands(program: Program, kind: keyof typeof KINDS, description: string): Group {
  const { router, schema, sample } = KINDS[kind]
  const command = program.command(kind).description(description)
  command
    .command('apply <file>')
    .description('make a new version from a YAML or JSON file, or from standard input with -')
    .option(
      '--based-on <version>',
      `refuse unless this is the current version (0 for a new ${kind})`,
      parseCount,
    )
    .option('--dry-run', 'check it, and change nothing')
    .addHelpText('after', example(`waggle ${kind} apply examples/${router}/${sample}.yaml`))
    .action(async (file, options) => {
      const input = { ...options, source: await readText(file) }
      print(program, await withApi(program, (api) => api[router].save.mutate(input)), (applied) => {
        const { name, version, isNew } = applied
        if (!isNew) return `No change: ${name} stays at version ${version}.`
        const done = options.dryRun
          ? `Valid. It would be version ${version} of ${name}.`
          : `Saved version ${version} of ${name}.${version === 1 ? `\n${NEXT_STEPS[kind](name)}` : ''}`
        return 'erasedCredential' in applied && applied.erasedCredential
          ? `${done}\nA credential does not follow its connector to another server. Store it again: waggle vault set connector ${name}`
          : done
      })
    })
  command
    .command('show <name>')
    .description(`print a ${kind} as it was applied`)
    .option('--at <version>', 'an earlier version', parseCount)
    .addHelpText('after', example(`waggle ${kind} show ${sample} > ${sample}.yaml`))
    .action(async (name, { at: version }) => {
      const detail = await withApi<{ source: string }>(program, (api) =>
        api[router].get.query({ name, version }),
      )
      print(program, detail, ({ source }) => source.replace(/\n$/, ''))
    })
  command
    .command('schema')
    .description('print the JSON Schema of the file, for an editor')
    .addHelpText('after', example(`waggle ${kind} schema > ${kind}.schema.json`))
    .action(async () => {
      print(program, (await import('@waggle/workflow'))[schema](), (value) => JSON.stringify(value, null, 2))
    })
  return command
}

export function addWorkflowCommands(program: Program): void {
  addVersionedCommands(program, 'workflow', 'say what an agent does with a mention')
    .command('list')
    .description('list workflows')
    .addHelpText('after', example('waggle workflow list'))
    .action(async () => {
      print(program, await withApi(program, (api) => api.workflows.list.query()), (workflows) =>
        table(
          ['NAME', 'VERSION', 'DESCRIPTION'],
          workflows.map((row) => [row.name, row.version || 'built in', row.description]),
          '',
        ),
      )
    })
}
