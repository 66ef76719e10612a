import type { Check, Why } from '@waggle/bridge'
import { formatCount, OUTCOMES, WHY_BASES } from '@waggle/bridge/operations/terms'
import { found, Refusal } from '@waggle/core/errors'
import { readSettings } from '@waggle/core/settings'
import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { print, printable, table } from '../output.ts'
import type { Program } from '../program.ts'
import { withProgress } from '../progress.ts'

const MARKS: Record<Check['status'], string> = {
  passed: 'ok',
  failed: 'FAILED',
  waiting: 'waiting',
  warning: 'warning',
  not_run: 'not run',
}

const indented = (text: string): string => `${' '.repeat(9)}${text}`

function describeChecks(checks: Check[]): string[] {
  return checks.flatMap(({ name, subject, status, cause }, index) => {
    const line = `${MARKS[status].padEnd(9)}${name}${subject ? ` (${subject})` : ''}`
    if (!cause) return [line]
    const isExplained = checks
      .slice(0, index)
      .some((earlier) => earlier.cause?.explanation === cause.explanation)
    return isExplained
      ? [`${line}: ${cause.label}`]
      : [line, indented(`${cause.label}. ${cause.explanation}`), indented(`Fix: ${cause.fix}`)]
  })
}

const lines = (all: string[]): string => all.map(printable).join('\n')

function describeWhy({ outcome, basis, stoppedBy, checks }: Why): string {
  const headline = [OUTCOMES[outcome], stoppedBy?.cause?.label].filter(Boolean).join(': ')
  return lines([headline, WHY_BASES[basis], '', ...describeChecks(checks)])
}

export function addDiagnoseCommands(program: Program): void {
  program
    .command('status')
    .description('show what needs attention, the queues and the processes')
    .addHelpText('after', example('waggle status'))
    .action(async () => {
      const status = await withApi(program, async ({ operations }) => {
        const [overview, health] = await Promise.all([operations.overview.query(), operations.health.query()])
        return { ...overview, ...health }
      })
      print(
        program,
        status,
        ({ attention, counts, processes, oldestWaiting, lastReceivedAt, lastPublishedAt }) =>
          [
            lines(
              attention.flatMap(({ title, cause }) => [`! ${title}`, `  ${cause.explanation} ${cause.fix}`]),
            ) || 'Nothing needs attention.',
            table(
              ['CHANNELS', 'QUEUED', 'RUNNING', 'WAITING', 'UNSENT', 'DEAD LETTERS'],
              [
                [
                  counts.channels,
                  ...[counts.queued, counts.running, counts.waiting, counts.pending, counts.deadLetters].map(
                    formatCount,
                  ),
                ],
              ],
              '',
            ),
            ...(counts.deadLetters > 0 ? ['To see the dead letters: waggle dead-letters list'] : []),
            table(
              ['OLDEST WAITING SINCE', 'LAST RECEIPT', 'LAST PUBLICATION'],
              [[oldestWaiting?.since, lastReceivedAt, lastPublishedAt]],
              '',
            ),
            table(
              ['ROLES', 'STATE', 'QUEUE', 'LAST REPORT', 'HOST', 'PID'],
              processes.map((row) => [
                row.roles.join(),
                row.state.replace('_', ' '),
                row.queue,
                row.reportedAt,
                row.host,
                row.pid,
              ]),
              'No process has reported.',
            ),
          ].join('\n\n'),
      )
    })
  program
    .command('why <event>')
    .description(
      'explain what became of a message, given its id, nevent or Buzz link; exits 1 unless it was answered',
    )
    .addHelpText('after', example("waggle why 'buzz://message?channel=CHANNEL_UUID&id=EVENT_ID'"))
    .action(async (event) => {
      const why = await withApi(program, (api) =>
        withProgress('Asking the relay', () => api.operations.why.query({ event })),
      )
      print(program, why, describeWhy)
      if (why.stoppedBy) process.exitCode = 1
    })
  program
    .command('doctor')
    .description(
      'check workers, relays, clocks, admission, rosters, mentionability and models; exits 1 on a failure',
    )
    .addHelpText('after', example('waggle doctor'))
    .action(async () => {
      const checkup = await withApi(program, (api) =>
        withProgress('Checking the relays', () => api.operations.doctor.query()),
      )
      print(program, checkup, ({ checks }) => lines(describeChecks(checks)))
      if (!checkup.isHealthy) process.exitCode = 1
    })
  program
    .command('logs <ref>')
    .description("show the full error behind a log reference, from this machine's data folder")
    .addHelpText('after', example('waggle logs log-20270102-3f9a0c11be'))
    .action(async (ref) => {
      // Without the database, whose failure may be the very error that is looked for.
      const settings = readSettings()
      if (settings.WAGGLE_URL)
        throw new Refusal(
          'forbidden',
          'No server hands out its log. Run this on the host, without WAGGLE_URL.',
        )
      const { findRestrictedEntry } = await import('@waggle/core/log')
      const entry = found(await findRestrictedEntry(settings, ref), 'log entry in this data folder')
      print(program, entry, ({ at, message, fields, error }) =>
        lines([`${at} ${message} ${JSON.stringify(fields)}`, ...error.split('\n')]),
      )
    })
}
