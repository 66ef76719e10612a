import { Argument } from '@commander-js/extra-typings'
import { onHost, withApi } from '../api.ts'
import { example } from '../help.ts'
import { readText } from '../input.ts'
import { print, table } from '../output.ts'
import type { Program } from '../program.ts'

const describeSigner = ({ credential, pubkey }: { credential: string; pubkey: string }): string =>
  `Signer ${credential} is in the vault. Add it to a Buzz channel with the role bot, by its public key:\n${pubkey}`

export function addVaultCommands(program: Program): void {
  const signer = program.command('signer').description("keep agents' Buzz keys in the vault")
  signer
    .command('create <name>')
    .description('make a new key and print its public half')
    .addHelpText('after', example('waggle signer create assistant'))
    .action(async (name) => {
      print(program, await withApi(program, (api) => api.vault.createSigner.mutate({ name })), describeSigner)
    })
  signer
    .command('import <name>')
    .description('store a key, as hex or nsec, from standard input')
    .option('--auth-tag <json>', "the owner's NIP-OA attestation of this key")
    .addHelpText('after', example('waggle signer import assistant < assistant.nsec'))
    .action(async (name, { authTag }) => {
      const input = { name, authTag, secretKey: await readText('-') }
      print(program, await withApi(program, (api) => api.vault.importSigner.mutate(input)), describeSigner)
    })
  signer
    .command('revoke <name>')
    .description('erase a key for good, which stops its agent in every mapping')
    .requiredOption('--reason <text>', 'why, for the audit log')
    .addHelpText('after', example('waggle signer revoke assistant --reason "the key leaked"'))
    .action(async (name, { reason }) => {
      await withApi(program, (api) => api.vault.revokeSigner.mutate({ name, reason }))
      print(program, { credential: name, revoked: true }, () => `Signer ${name} is revoked.`)
    })

  const vault = program.command('vault').description('list, store and rotate secrets')
  const provider = new Argument('<provider>').choices(['model', 'connector'] as const)
  vault
    .command('list')
    .description('list credentials, without their secrets')
    .addHelpText('after', example('waggle vault list'))
    .action(async () => {
      print(program, await withApi(program, (api) => api.vault.list.query()), (credentials) =>
        table(
          ['PROVIDER', 'NAME', 'STATE', 'CHANGED', 'PUBLIC KEY'],
          credentials.map((row) => [
            row.provider,
            row.name,
            row.revokedAt ? 'revoked' : 'stored',
            row.updatedAt,
            row.pubkey,
          ]),
          'The vault is empty.',
        ),
      )
    })
  vault
    .command('set')
    .addArgument(provider)
    .argument('<name>')
    .description("store or replace a model's or connector's secret, from standard input")
    .addHelpText('after', example('printenv ANTHROPIC_API_KEY | waggle vault set model default'))
    .action(async (provider, name) => {
      const secret = await readText('-')
      await withApi(program, (api) => api.vault.set.mutate({ provider, name, secret }))
      print(program, { provider, name }, () => `Stored ${provider}/${name}.`)
    })
  vault
    .command('delete')
    .addArgument(provider)
    .argument('<name>')
    .description("erase a model's or connector's secret")
    .addHelpText('after', example('waggle vault delete model default'))
    .action(async (provider, name) => {
      await withApi(program, (api) => api.vault.delete.mutate({ provider, name }))
      print(program, { provider, name }, () => `Deleted ${provider}/${name}.`)
    })
  vault
    .command('rotate')
    .description('make new vault keys and seal every credential to them (on the host)')
    .addHelpText('after', example('waggle vault rotate'))
    .action(async () => {
      const { rotateVaultKeys } = await import('@waggle/access')
      const result = await onHost(program, (host) => rotateVaultKeys(host.db, host.settings))
      print(
        program,
        result,
        ({ resealed }) =>
          `Sealed ${resealed} credentials to new keys. Copy the key files to any other hosts.`,
      )
    })
}
