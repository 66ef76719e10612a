import { Argument, Option } from '@commander-js/extra-typings'
import { ACTION_STATES, EVIDENCE_LABELS, MODE_EXPLANATIONS } from '@waggle/bridge/operations/terms'
import { found } from '@waggle/core/errors'
import type { AppEvidence } from '@waggle/workflow'
import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { parseCount } from '../input.ts'
import { print, table } from '../output.ts'
import type { Group, Program } from '../program.ts'
import { reasonOption } from './operate.ts'

function describeMode({ app, mode, actions }: AppEvidence): string {
  const outcomes = Object.keys(EVIDENCE_LABELS) as (keyof typeof EVIDENCE_LABELS)[]
  const evidence = table(
    ['ACTION', ...outcomes.map((outcome) => EVIDENCE_LABELS[outcome].toUpperCase())],
    actions.map((row) => [row.action, ...outcomes.map((outcome) => row[outcome])]),
    'It has attempted no action yet.',
  )
  return `App ${app} is in ${mode} mode. ${MODE_EXPLANATIONS[mode]}\n${evidence}`
}

export function addModeCommand(program: Program, apps: Group): void {
  apps
    .command('mode')
    .argument('[app]', 'default: every app')
    .addArgument(new Argument('[mode]').choices(['observe', 'optimize'] as const))
    .description("show each app's mode beside what became of its actions, or change it")
    .option('--reason <text>', 'why, for the audit log; needed for a change')
    .addHelpText(
      'after',
      example("waggle app mode default optimize --reason 'two weeks observed, none denied'"),
    )
    .action(async (app, mode, { reason = '' }, command) => {
      if (Boolean(mode) !== Boolean(reason)) command.error('error: a new mode and --reason go together')
      const all = await withApi(program, async (api) => {
        if (app && mode) await api.governance.setMode.mutate({ app, mode, reason })
        return api.governance.modes.query()
      })
      if (app)
        print(
          program,
          found(
            all.find((row) => row.app === app),
            'app',
          ),
          describeMode,
        )
      else print(program, all, (rows) => rows.map(describeMode).join('\n\n'))
    })
}

export function addRunCommands(program: Program): void {
  program
    .command('run')
    .description('stop a run')
    .command('cancel <id>')
    .description('end a run and its delegates; an action that has been sent is not undone')
    .addOption(reasonOption())
    .addHelpText('after', example("waggle run cancel ID --reason 'asked by mistake'"))
    .action(async (id, { reason }) => {
      await withApi(program, (api) => api.governance.cancelRun.mutate({ id, reason }))
      print(program, { id }, () => 'The run is being cancelled. Its reply will say so.')
    })
}

export function addActionCommands(program: Program): void {
  const action = program
    .command('action')
    .description('what runs have done, or asked to do, through connectors')
  action
    .command('list')
    .description('list actions, newest first')
    .addOption(new Option('--state <state>', 'only those in this state').choices(ACTION_STATES))
    .option('--limit <count>', 'how many, up to 200 (default: 50)', parseCount)
    .option('--cursor <id>', 'only those older than this one')
    .addHelpText('after', example('waggle action list --state reconciliation_required'))
    .action(async (filter) => {
      print(
        program,
        await withApi(program, (api) => api.governance.actions.query(filter)),
        ({ rows, older }) =>
          table(
            ['ID', 'ACTION', 'STATE', 'REASON', 'DECIDED BY', 'ASKED', 'RUN'],
            rows.map((row) => [
              row.id,
              `${row.connector}.${row.action}`,
              row.state,
              row.reason,
              row.decidedBy,
              row.createdAt,
              row.runId,
            ]),
            'No such actions.',
          ) + (older ? `\n\nThere are more: add --cursor ${older}` : ''),
      )
    })
  action
    .command('reconcile <id>')
    .description('record what became of an action whose outcome is unknown; it is never sent again')
    .option('--took-effect', 'the other system shows that it happened')
    .option('--no-effect', 'the other system shows that it did not')
    .addOption(reasonOption())
    .addHelpText(
      'after',
      example("waggle action reconcile ID --took-effect --reason 'refund 8841 is in the ledger'"),
    )
    .action(async (id, { tookEffect = false, effect, reason }, command) => {
      // `effect` is true unless --no-effect is given.
      if (tookEffect !== effect) command.error('error: give either --took-effect or --no-effect')
      await withApi(program, (api) => api.governance.reconcile.mutate({ id, tookEffect, reason }))
      print(
        program,
        { id, tookEffect },
        () => `Recorded that it ${tookEffect ? 'took effect' : 'had no effect'}.`,
      )
    })
}
