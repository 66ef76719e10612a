import { writeFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Key, Lock } from '@waggle/bridge/backups'
import { LOST_CHANGES } from '@waggle/bridge/restore/lost-changes'
import { found, Refusal } from '@waggle/core/errors'
import { readSettings, type Settings } from '@waggle/core/settings'
import { type Api, withApi } from '../api.ts'
import { example } from '../help.ts'
import { readPassword, readText } from '../input.ts'
import { print, printable } from '../output.ts'
import type { Program } from '../program.ts'
import { counting, withProgress } from '../progress.ts'
import { reasonOption } from './operate.ts'

const loadBackups = (): Promise<typeof import('@waggle/bridge/backups')> => import('@waggle/bridge/backups')
const count = (rows: number): string => rows.toLocaleString('en')

function hostSettings(): Settings {
  const settings = readSettings()
  if (!settings.WAGGLE_URL) return settings
  throw new Refusal(
    'forbidden',
    'No server hands out or takes a backup. Run this on the host, without WAGGLE_URL.',
  )
}

async function askForLock(recipient: string | undefined): Promise<Lock> {
  if (recipient !== undefined) return { recipient }
  const passphrase = await readPassword('A passphrase for the backup:')
  if (process.stdin.isTTY && passphrase !== (await readPassword('Once more:')))
    throw new Refusal('invalid', 'The two passphrases differ.')
  return { passphrase }
}

async function askForKey(identityFile: string | undefined): Promise<Key> {
  if (identityFile === undefined) return { passphrase: await readPassword("The backup's passphrase:") }
  return { identity: /^AGE-SECRET-KEY-\S+/m.exec(await readText(identityFile))?.[0] ?? '' }
}

const describeRestore = ({ takenAt, rows }: { takenAt: string; rows: number }): string => `\
Restored ${count(rows)} rows, as they were at ${takenAt}. Waggle is paused: it reads, runs and sends nothing.

Changes made after that time are lost:
${LOST_CHANGES.map((change) => `  - ${change}`).join('\n')}

Next:
  1. Make sure that the old deployment is stopped.
  2. Make those changes again, and start Waggle.
  3. For each tenant, run: waggle resume --reason 'restored'`

async function resumeAndWait(api: Api, reason: string): Promise<{ resumedAt: string }> {
  await api.restore.resume.mutate({ reason })
  for (; ; await sleep(250)) {
    const { state, resumedAt, fault } = found(await api.restore.get.query(), 'restore')
    if (resumedAt) return { resumedAt }
    if (state === 'catching_up') continue
    const why = fault
      ? `${fault.channel ? `${fault.channel} could not be read. ` : ''}${fault.cause.explanation} ${fault.cause.fix}`
      : 'The intake worker stopped.'
    throw new Refusal('unavailable', printable(`Waggle is still paused. ${why} Then resume again.`))
  }
}

export function addBackupCommands(program: Program): void {
  program
    .command('backup <file>')
    .description('write the database and the vault to one encrypted file, while Waggle runs')
    .option(
      '--recipient <key>',
      'encrypt to this age public key (default: ask for a passphrase, or read it from standard input)',
    )
    .addHelpText('after', example('waggle backup waggle.age'))
    .action(async (file, { recipient }) => {
      const settings = hostSettings()
      const { backUp } = await loadBackups()
      const lock = await askForLock(recipient)
      const summary = await withProgress('Backing up', (report) =>
        backUp(settings, file, lock, counting(report, 'Backing up', 'rows')),
      )
      print(
        program,
        { file, ...summary },
        ({ rows, takenAt }) =>
          `Wrote ${count(rows)} rows, as they were at ${takenAt}, and the vault's keys to ${file}.`,
      )
    })
  program
    .command('backup-key <file>')
    .description('make a key pair, so that scheduled backups need no secret on the host')
    .addHelpText('after', example('waggle backup-key identity.txt'))
    .action(async (file) => {
      const { identity, recipient } = await (await loadBackups()).generateBackupKey()
      await writeFile(file, `# public key: ${recipient}\n${identity}\n`, {
        flag: 'wx',
        mode: 0o600,
        flush: true,
      })
      print(
        program,
        { file, recipient },
        () =>
          `Keep ${file} safe, away from this host: only it opens the backups. Make them with:\n  waggle backup FILE --recipient ${recipient}`,
      )
    })
  program
    .command('restore <file>')
    .description('fill a new data folder or an empty database from a backup, and leave it paused')
    .option(
      '--identity <file>',
      'the file from `backup-key` (default: ask for the passphrase, or read it from standard input)',
    )
    .option('--check', 'only check that the backup is whole and that this release can restore it')
    .addHelpText('after', example('waggle restore waggle.age'))
    .action(async (file, { identity, check }) => {
      const settings = hostSettings()
      const { checkBackup, restoreBackup } = await loadBackups()
      const key = await askForKey(identity)
      if (check) {
        const summary = await withProgress('Checking', (report) =>
          checkBackup(file, key, counting(report, 'Checking', 'rows')),
        )
        return print(
          program,
          summary,
          ({ rows, takenAt }) => `The backup is whole: ${count(rows)} rows, as they were at ${takenAt}.`,
        )
      }
      const summary = await withProgress('Checking', (report) =>
        restoreBackup(settings, file, key, {
          checking: counting(report, 'Checking', 'rows'),
          loading: counting(report, 'Restoring', 'rows'),
        }),
      )
      print(program, { ...summary, lostChanges: LOST_CHANGES }, describeRestore)
    })
  program
    .command('resume')
    .description('after a restore, learn from the relay what was answered, and go on')
    .addOption(reasonOption())
    .addHelpText('after', example("waggle resume --reason 'the old host is off'"))
    .action(async ({ reason }) => {
      print(
        program,
        await withApi(program, (api) =>
          withProgress('Learning from the relay what was answered', () => resumeAndWait(api, reason)),
        ),
        () =>
          'Waggle is running again. Writes for earlier mentions are not sent: `waggle status` counts those to reconcile.',
      )
    })
}
