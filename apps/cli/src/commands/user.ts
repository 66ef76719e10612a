import { Argument, Option } from '@commander-js/extra-typings'
import { ROLES } from '@waggle/access/caller'
import { readSettings } from '@waggle/core/settings'
import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { print, table } from '../output.ts'
import type { Program } from '../program.ts'

function printLink(program: Program, email: string, link: { path: string; expiresAt: string }): void {
  const { WAGGLE_URL, WAGGLE_PUBLIC_URL } = readSettings()
  const dashboard = WAGGLE_URL ?? WAGGLE_PUBLIC_URL
  const url = dashboard ? new URL(link.path, dashboard).href : null
  print(program, { email, ...link, url }, () =>
    [
      `Give this link to ${email}. It works once, until ${link.expiresAt}.`,
      url ?? `${link.path}\nPut the dashboard's address in front of it, or set WAGGLE_PUBLIC_URL.`,
    ].join('\n'),
  )
}

export function addUserCommands(program: Program): void {
  const user = program.command('user').description('invite people and set their roles')
  user
    .command('invite <email>')
    .description('print a one-time link that creates the account')
    .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).default('viewer' as const))
    .addHelpText('after', example('waggle user invite ada@example.com --role operator'))
    .action(async (email, { role }) => {
      printLink(program, email, await withApi(program, (api) => api.people.invite.mutate({ email, role })))
    })
  user
    .command('list')
    .description('list people and open invitations')
    .addHelpText('after', example('waggle user list'))
    .action(async () => {
      const [users, invitations] = await withApi(program, (api) =>
        Promise.all([api.people.list.query(), api.people.invitations.query()]),
      )
      const rows = [
        ...users.map((row) => [row.email, row.role, row.name, row.lastSignInAt ?? 'never']),
        ...invitations
          .filter((row) => !row.isReset)
          .map((row) => [row.email, row.role, `(invited until ${row.expiresAt})`, null]),
      ]
      print(program, { users, invitations }, () =>
        table(
          ['E-MAIL', 'ROLE', 'NAME', 'LAST SIGN-IN'],
          rows,
          'Nobody is here yet. See `waggle user invite`.',
        ),
      )
    })
  user
    .command('role <email>')
    .addArgument(new Argument('<role>').choices(ROLES))
    .description("change someone's role, from their next request on")
    .addHelpText('after', example('waggle user role ada@example.com admin'))
    .action(async (email, role) => {
      await withApi(program, (api) => api.people.setRole.mutate({ email, role }))
      print(program, { email, role }, () => `${email} has the role ${role}.`)
    })
  user
    .command('remove <email>')
    .description('remove someone, with their sessions and API keys')
    .addHelpText('after', example('waggle user remove ada@example.com'))
    .action(async (email) => {
      await withApi(program, (api) => api.people.remove.mutate({ email }))
      print(program, { email }, () => `Removed ${email}.`)
    })
  user
    .command('reset <email>')
    .description('print a one-time link that sets a new password')
    .addHelpText('after', example('waggle user reset ada@example.com'))
    .action(async (email) => {
      printLink(program, email, await withApi(program, (api) => api.people.resetPassword.mutate({ email })))
    })
  user
    .command('uninvite <email>')
    .description('end an invitation or a reset link')
    .addHelpText('after', example('waggle user uninvite ada@example.com'))
    .action(async (email) => {
      await withApi(program, (api) => api.people.revokeInvitation.mutate({ email }))
      print(program, { email }, () => `The link for ${email} no longer works.`)
    })
}
