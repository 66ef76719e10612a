import { onHost } from '../api.ts'
import { example } from '../help.ts'
import { readPassword } from '../input.ts'
import { print } from '../output.ts'
import type { Program } from '../program.ts'

export function addLoginCommands(program: Program): void {
  program
    .command('login <email>')
    .description('act as yourself in design commands on the data folder, for 14 days')
    .option('--create', 'make the first account, as the administrator')
    .addHelpText('after', example('waggle login ada@example.com'))
    .action(async (email, { create }) => {
      const { assertAnyAccount, createFirstAccount, logIn } = await import('../identity.ts')
      await onHost(program, async (host) => {
        if (!create) await assertAnyAccount(host)
        const password = await readPassword(create ? 'Choose a password:' : 'Password:')
        if (create) await createFirstAccount(host, email, password)
        await logIn(host, email, password, program.opts().tenant)
      })
      print(
        program,
        { email },
        () => `Design commands now act as ${email}, whoever runs them here. End that with \`waggle logout\`.`,
      )
    })
  program
    .command('logout')
    .description('end the login')
    .addHelpText('after', example('waggle logout'))
    .action(async () => {
      await onHost(program, (await import('../identity.ts')).logOut)
      print(program, { email: null }, () => 'Logged out.')
    })
}
