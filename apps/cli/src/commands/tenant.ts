import { onHost, withApi } from '../api.ts'
import { example } from '../help.ts'
import { print, table } from '../output.ts'
import type { Program } from '../program.ts'
import { addModeCommand } from './govern.ts'

export function addTenantCommands(program: Program): void {
  const tenant = program
    .command('tenant')
    .description('keep organisations apart in one deployment (on the host)')
  tenant
    .command('create <name>')
    .description('add a tenant, with a default app and nobody in it')
    .addHelpText('after', example('waggle tenant create acme'))
    .action(async (name) => {
      const { createTenant } = await import('@waggle/access')
      await onHost(program, (host) => createTenant(host.db, name))
      print(
        program,
        { name },
        () =>
          `Created. Invite its first administrator:\n  waggle --tenant ${name} user invite EMAIL --role admin`,
      )
    })
  tenant
    .command('list')
    .description('list the tenants')
    .addHelpText('after', example('waggle tenant list'))
    .action(async () => {
      const { listTenants } = await import('@waggle/access')
      print(program, await onHost(program, (host) => listTenants(host.db)), (tenants) =>
        table(
          ['NAME', 'CREATED'],
          tenants.map((row) => [row.name, row.createdAt.toISOString()]),
          'There are no tenants.',
        ),
      )
    })

  const app = program.command('app').description("divide a tenant's mappings and work")
  addModeCommand(program, app)
  app
    .command('create <name>')
    .description('add an app')
    .addHelpText('after', example('waggle app create support'))
    .action(async (name) => {
      print(
        program,
        await withApi(program, (api) => api.apps.create.mutate({ name })),
        () => `Created the app ${name}.`,
      )
    })
  app
    .command('list')
    .description('list the apps')
    .addHelpText('after', example('waggle app list'))
    .action(async () => {
      print(program, await withApi(program, (api) => api.apps.list.query()), (apps) =>
        table(
          ['NAME', 'ID'],
          apps.map((row) => [row.name, row.id]),
          'There are no apps.',
        ),
      )
    })
}
