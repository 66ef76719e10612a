import { Option } from '@commander-js/extra-typings'
import { CONDITION_NAMES } from '@waggle/bridge/alerts/terms'
import { channelLabel } from '@waggle/bridge/operations/terms'
import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { readText } from '../input.ts'
import { print, table } from '../output.ts'
import type { Program } from '../program.ts'
import { withProgress } from '../progress.ts'

export function addAlertCommands(program: Program): void {
  const alert = program
    .command('alert')
    .description('hear of dead letters, stalled work and actions to reconcile')
  alert
    .command('set <name>')
    .description('add or change an alert')
    .addOption(new Option('--webhook-stdin', "read a webhook's URL from standard input").conflicts('channel'))
    .option('--channel <name-or-uuid>', 'post in this mapped channel')
    .addOption(new Option('--on <conditions...>', 'what to report (default: all)').choices(CONDITION_NAMES))
    .addHelpText('after', example('printenv HOOK_URL | waggle alert set on-call --webhook-stdin'))
    .action(async (name, { webhookStdin, channel, on: conditions }) => {
      const url = webhookStdin && (await readText('-')).trim()
      await withApi(program, (api) => api.alerts.set.mutate({ name, url, channel, conditions }))
      print(program, { name }, () => `Alert ${name} is set. Try it with: waggle alert test ${name}`)
    })
  alert
    .command('list')
    .description('list alerts, with what became of their latest message')
    .addHelpText('after', example('waggle alert list'))
    .action(async () => {
      print(program, await withApi(program, (api) => api.alerts.list.query()), (alerts) =>
        table(
          ['NAME', 'GOES TO', 'ABOUT', 'LAST SENT', 'PROBLEM'],
          alerts.map(({ name, host, channel, conditions, lastSentAt, isBehind, cause }) => [
            name,
            channel ? channelLabel(channel) : host,
            conditions.join(),
            lastSentAt,
            cause?.label ?? (isBehind ? 'Waiting to go' : null),
          ]),
          'No alerts yet. Add one with `waggle alert set`.',
        ),
      )
    })
  alert
    .command('test <name>')
    .description('have a running process send a test; exits 1 unless it arrives')
    .addHelpText('after', example('waggle alert test on-call'))
    .action(async (name) => {
      const result = await withApi(program, (api) =>
        withProgress('Waiting for the test to go', () => api.alerts.test.mutate({ name })),
      )
      print(program, result, ({ cause }) =>
        cause ? `It was not sent. ${cause.explanation} ${cause.fix}` : `The test reached ${name}.`,
      )
      if (result.cause) process.exitCode = 1
    })
  alert
    .command('remove <name>')
    .description('remove an alert')
    .addHelpText('after', example('waggle alert remove on-call'))
    .action(async (name) => {
      await withApi(program, (api) => api.alerts.remove.mutate({ name }))
      print(program, { name }, () => `Alert ${name} is removed.`)
    })
}
