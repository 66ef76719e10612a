import { Option } from '@commander-js/extra-typings'
import { parseOrRefuse } from '@waggle/core/errors'
import { onHost, withApi } from '../api.ts'
import { example } from '../help.ts'
import { readPassword } from '../input.ts'
import { print, table } from '../output.ts'
import type { Program } from '../program.ts'

async function createAsPerson(
  program: Program,
  email: string,
  given: unknown,
): Promise<{ id: string; token: string }> {
  const { callerOfPassword, createApiKey, createKeyInput } = await import('@waggle/access')
  const input = parseOrRefuse(createKeyInput, given, 'The key cannot be created.')
  const password = await readPassword('Password:')
  return onHost(program, async (host) => createApiKey(await callerOfPassword(host, email, password), input))
}

export function addKeyCommands(program: Program): void {
  const key = program.command('key').description('make and revoke API keys')
  key
    .command('create <name>')
    .description('make a key and print it, once')
    .option('--app <name>', 'pin it to one app')
    .option('--agent <name>', 'make it for an agent')
    .option('--projectId <id>', "scope an agent's key to one project")
    .addOption(
      new Option(
        '--as <email>',
        'on the host: make it as this person, whose password is on standard input',
      ).conflicts('agent'),
    )
    .addHelpText(
      'after',
      example('waggle key create monitoring --app support --as ada@example.com < password.txt'),
    )
    .action(async (name, { app, agent, projectId, as }) => {
      const created = await (as
        ? createAsPerson(program, as, { name, app, projectId })
        : withApi(program, (api) => api.keys.create.mutate({ name, app, agent, projectId })))
      print(program, created, ({ token }) => `Copy it now. Waggle keeps only its hash.\n${token}`)
    })
  key
    .command('list')
    .description('list keys, without their secrets')
    .addHelpText('after', example('waggle key list'))
    .action(async () => {
      print(program, await withApi(program, (api) => api.keys.list.query()), (keys) =>
        table(
          ['ID', 'NAME', 'OWNER', 'APP', 'PROJECT', 'STATE', 'LAST USED'],
          keys.map((row) => [
            row.id,
            row.name,
            row.owner,
            row.app ?? '(all)',
            row.projectId,
            row.revokedAt ? 'revoked' : 'active',
            row.lastUsedAt ?? 'never',
          ]),
          'There are no API keys.',
        ),
      )
    })
  key
    .command('revoke <id>')
    .description('stop a key, from its next request on')
    .addHelpText('after', example('waggle key revoke 019b7a4e-5c1d-7f02-8a33-6e9d2c41b7f0'))
    .action(async (id) => {
      await withApi(program, (api) => api.keys.revoke.mutate({ id }))
      print(program, { id }, () => 'Revoked.')
    })
}
