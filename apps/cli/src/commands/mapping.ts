import { channelLabel } from '@waggle/bridge/operations/terms'
import { Refusal } from '@waggle/core/errors'
import { type Api, withApi } from '../api.ts'
import { example } from '../help.ts'
import { parseCount, readText } from '../input.ts'
import { print, table } from '../output.ts'
import type { Program } from '../program.ts'
import { withProgress } from '../progress.ts'

const describeReceipt = ({
  name,
  version,
  status,
}: {
  name: string
  version: number
  status: string
}): string => `Mapping ${name} is ${status}, at version ${version}.`

type Cancels = Awaited<ReturnType<Api['mappings']['preview']['mutate']>>['cancels']

function describeCancels(verb: string, { count, listed }: Cancels): string {
  if (count === 0) return ''
  const rows = listed.map((ask) => [ask.subject, ask.requester, channelLabel(ask.channel), ask.runId])
  const which = count > listed.length ? `. The newest ${listed.length}` : ''
  return `\nIt ${verb} ${count} pending ${count === 1 ? 'approval' : 'approvals'}${which}:\n${table(['ACTION', 'ASKED BY', 'CHANNEL', 'RUN'], rows, '')}`
}

const FIRST_VERSION = '\nWith `waggle up` running, `waggle doctor` says whether a mention could be answered.'

const LIFECYCLE = {
  disconnect: 'stop reading and publishing, and free the channels',
  reconnect: 'resume a disconnected mapping; mentions sent meanwhile are not answered',
  revoke: 'end a mapping for good, and erase the keys that only it uses',
} as const

export function addMappingCommands(program: Program): void {
  const mapping = program.command('mapping').description('say who may ask which agent for what, and where')
  mapping
    .command('apply <file>')
    .description('make a new version from a YAML or JSON file, or from standard input with -')
    .option(
      '--based-on <version>',
      'refuse unless this is the current version (0 for a new mapping)',
      parseCount,
    )
    .option('--reason <text>', 'why, for the history and the audit log')
    .option('--dry-run', 'check it and list the approvals that it would cancel, and change nothing')
    .addHelpText('after', example('waggle mapping apply support.yaml'))
    .action(async (file, { basedOn, reason, dryRun }) => {
      const source = await readText(file)
      await withApi(program, async (api) => {
        const preview = await api.mappings.preview.mutate({ source })
        if (dryRun)
          return print(
            program,
            preview,
            ({ currentVersion, cancels }) =>
              `Valid. It would be version ${currentVersion + 1}.${describeCancels('would cancel', cancels)}`,
          )
        const receipt = await api.mappings.save.mutate({
          source,
          reason,
          basedOn: basedOn ?? preview.currentVersion,
        })
        const { cancels } = preview
        print(
          program,
          { ...receipt, cancels },
          (saved) =>
            describeReceipt(saved) +
            describeCancels('cancels', cancels) +
            (saved.version === 1 ? FIRST_VERSION : ''),
        )
      })
    })
  mapping
    .command('list')
    .description('list mappings')
    .addHelpText('after', example('waggle mapping list'))
    .action(async () => {
      print(program, await withApi(program, (api) => api.mappings.list.query()), (mappings) =>
        table(
          ['NAME', 'STATUS', 'VERSION', 'APP', 'COMMUNITY', 'CHANNELS', 'AGENTS'],
          mappings.map((row) => [
            row.name,
            row.status,
            row.version,
            row.app,
            row.community,
            row.channelCount,
            row.agents.join(', '),
          ]),
          'No mappings yet. Start with `waggle signer create`, then `waggle mapping apply`.',
        ),
      )
    })
  mapping
    .command('show <name>')
    .description('print a mapping as YAML that `apply` takes')
    .option('--at <version>', 'an earlier version', parseCount)
    .addHelpText('after', example('waggle mapping show support > support.yaml'))
    .action(async (name, { at: version }) => {
      const { formatYaml } = await import('@waggle/core/documents')
      const detail = await withApi(program, (api) => api.mappings.get.query({ name, version }))
      print(
        program,
        detail,
        ({ document, version: shown }) => `# Version ${shown}\n${formatYaml(document).trimEnd()}`,
      )
    })
  mapping
    .command('history <name>')
    .description("list a mapping's versions")
    .addHelpText('after', example('waggle mapping history support'))
    .action(async (name) => {
      const { history } = await withApi(program, (api) => api.mappings.get.query({ name }))
      print(program, history, (versions) =>
        table(
          ['VERSION', 'CHANGE', 'AT', 'BY', 'REASON'],
          versions.map((row) => [row.version, row.change, row.createdAt, row.createdBy, row.reason]),
          '',
        ),
      )
    })
  mapping
    .command('survey <relay>')
    .description('list the channels and members that a signer can see, to write a mapping from')
    .requiredOption('--credential <signer>', 'the signer to look with')
    .addHelpText('after', example('waggle mapping survey wss://buzz.example.com --credential assistant'))
    .action(async (relay, { credential }) => {
      const { REASONS } = await import('@waggle/bridge/vocabulary')
      const { answer, fault } = await withApi(program, (api) =>
        withProgress('Asking the relay', () => api.mappings.survey.query({ relay, credential })),
      )
      if (fault) throw new Refusal('unavailable', `${REASONS[fault].explanation} ${REASONS[fault].fix}`)
      print(program, answer, ({ channels }) =>
        table(
          ['CHANNEL', 'ID', 'MEMBER', 'ROLE', 'PUBLIC KEY'],
          channels.flatMap(({ name, id, members }) =>
            members.map((member) => [name, id, member.displayName, member.role, member.pubkey]),
          ),
          'The signer sees no channel. Add it to one in Buzz, with the role bot.',
        ),
      )
    })
  mapping
    .command('rotate-signer <name>')
    .description('give an agent another signer from the vault')
    .requiredOption('--agent <name>', 'the agent')
    .requiredOption('--credential <signer>', 'its new signer')
    .requiredOption('--reason <text>', 'why, for the history and the audit log')
    .addHelpText(
      'after',
      example(
        'waggle mapping rotate-signer support --agent assistant --credential assistant-2 --reason yearly',
      ),
    )
    .action(async (name, options) => {
      print(
        program,
        await withApi(program, (api) => api.mappings.rotateSigner.mutate({ name, ...options })),
        describeReceipt,
      )
    })
  for (const verb of ['disconnect', 'reconnect', 'revoke'] as const) {
    mapping
      .command(`${verb} <name>`)
      .description(LIFECYCLE[verb])
      .requiredOption('--reason <text>', 'why, for the history and the audit log')
      .addHelpText('after', example(`waggle mapping ${verb} support --reason "the pilot is over"`))
      .action(async (name, { reason }) => {
        print(
          program,
          await withApi(program, (api) => api.mappings[verb].mutate({ name, reason })),
          describeReceipt,
        )
      })
  }
  mapping
    .command('intake-secret <name>')
    .description('make a new secret for the HTTP intake, which ends the old one')
    .option('--remove', 'turn the HTTP intake off instead')
    .addHelpText('after', example('waggle mapping intake-secret support'))
    .action(async (name, { remove }) => {
      const result = await withApi(program, (api) =>
        api.mappings[remove ? 'removeIntakeSecret' : 'rotateIntakeSecret'].mutate({ name }),
      )
      print(program, result, ({ secret }) => secret ?? 'The HTTP intake is off.')
    })
}
