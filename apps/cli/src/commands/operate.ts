import { Option } from '@commander-js/extra-typings'
import { channelLabel, DEAD_LETTER_STATES } from '@waggle/bridge/operations/terms'
import { MAX_SELECTION } from '@waggle/bridge/vocabulary'
import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { parseCount } from '../input.ts'
import { print, printable, table } from '../output.ts'
import type { Program } from '../program.ts'

export const reasonOption = (): Option<'--reason <text>', undefined, undefined, undefined, true> =>
  new Option('--reason <text>', 'why, for the audit log').makeOptionMandatory()

const CLOSINGS = [
  { verb: 'retry', done: 'Retried', description: 'run again, or send again', reason: 'the model is back' },
  { verb: 'dismiss', done: 'Dismissed', description: 'close without retrying', reason: 'answered by hand' },
] as const

const NEXT_STEP = 'Once the cause is removed: waggle dead-letters retry ID --reason TEXT'

export function addDeadLetterCommands(program: Program): void {
  const deadLetters = program.command('dead-letters').description('failed runs and undeliverable replies')
  deadLetters
    .command('list')
    .description('list dead letters, newest first')
    .addOption(
      new Option('--state <state>', 'only those in this state')
        .choices(DEAD_LETTER_STATES)
        .default('open' as const),
    )
    .option(
      '--search <id>',
      "only those of one exchange: the run that a reply names, or a message's id or link",
    )
    .option('--class <code>', 'only this error class')
    .option('--limit <count>', 'how many, up to 200 (default: 50)', parseCount)
    .option('--cursor <id>', 'only those older than this one')
    .addHelpText('after', example('waggle dead-letters list --class model_unavailable'))
    .action(async ({ class: reason, ...filter }) => {
      const page = await withApi(program, (api) => api.deadLetters.list.query({ ...filter, reason }))
      print(program, page, ({ rows, older }) =>
        [
          table(
            ['ID', 'KIND', 'CLASS', 'CHANNEL', 'FAILED', 'RETRIES', 'LOG'],
            rows.map((row) => [
              row.id,
              row.kind,
              row.errorClass,
              channelLabel(row.channel),
              row.createdAt,
              row.retries,
              row.logRef,
            ]),
            `No ${filter.state} dead letters.`,
          ),
          ...new Set(rows.map(({ cause }) => `${cause.code}: ${cause.explanation} ${cause.fix}`)),
          ...(rows.some(({ state }) => state === 'open') ? [NEXT_STEP] : []),
          ...(older ? [`There are more: add --cursor ${older}`] : []),
        ].join('\n\n'),
      )
    })
  for (const { verb, done, description, reason: sample } of CLOSINGS) {
    deadLetters
      .command(`${verb} <ids...>`)
      .description(`${description}, up to ${MAX_SELECTION} at once; exits 1 if any is refused`)
      .addOption(reasonOption())
      .addHelpText('after', example(`waggle dead-letters ${verb} ID --reason '${sample}'`))
      .action(async (ids, { reason }) => {
        const result = await withApi(program, (api) => api.deadLetters[verb].mutate({ ids, reason }))
        print(program, result, ({ closed, refused }) =>
          [
            `${done} ${closed.length}.`,
            ...refused.map(({ id, message }) => `Refused ${id}: ${message}`),
          ].join('\n'),
        )
        if (result.refused.length > 0) process.exitCode = 1
      })
  }
}

const SWITCHES = [
  {
    verb: 'pause',
    done: 'paused. Its mentions are stored, and run when you resume it',
    description: "hold back a channel's runs, losing no mention",
    reason: 'changing models',
  },
  {
    verb: 'resume',
    done: 'running again',
    description: 'run what a paused channel has stored, and go on',
    reason: 'model changed',
  },
] as const

export function addChannelCommands(program: Program): void {
  const command = program.command('channel').description('watch, pause and resume mapped channels')
  command
    .command('list')
    .description("list mapped channels with their readers' health")
    .addHelpText('after', example('waggle channel list'))
    .action(async () => {
      const { channels } = await withApi(program, (api) => api.operations.health.query())
      print(program, channels, (rows) =>
        table(
          ['NAME', 'UUID', 'MAPPING', 'READER', 'FAULT', 'PAUSED SINCE', 'FORGERIES'],
          rows.map((row) => [
            row.name,
            row.uuid,
            row.mapping,
            row.state.replace('_', ' '),
            row.fault,
            row.pausedAt,
            row.rejectedEvents,
          ]),
          'No channel is mapped. Add one with `waggle mapping apply`.',
        ),
      )
    })
  for (const { verb, done, description, reason: sample } of SWITCHES) {
    command
      .command(`${verb} <name-or-uuid>`)
      .description(description)
      .addOption(reasonOption())
      .addHelpText('after', example(`waggle channel ${verb} support --reason '${sample}'`))
      .action(async (channel, { reason }) => {
        const changed = await withApi(program, (api) => api.channels[verb].mutate({ channel, reason }))
        print(program, changed, () => printable(`${channelLabel(changed)} is ${done}.`))
      })
  }
}
