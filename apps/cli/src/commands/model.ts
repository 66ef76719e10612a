import { Option } from '@commander-js/extra-typings'
import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { parseCount, readText } from '../input.ts'
import { print, table } from '../output.ts'
import type { Program } from '../program.ts'

export function addModelCommands(program: Program): void {
  const model = program.command('model').description('configure the models that agents use')
  model
    .command('set <name>')
    .description('add or change a model; agents that name none use the one called `default`')
    .addOption(
      new Option('--provider <name>', 'whose API it speaks')
        .choices(['anthropic', 'openai', 'openai-compatible'] as const)
        .makeOptionMandatory(),
    )
    .requiredOption('--model <id>', "the provider's id for the model")
    .option('--base-url <url>', 'the address of the API, up to and including /v1')
    .option('--timeout <seconds>', 'how long one answer may take (default: 300)', parseCount)
    .option('--key-stdin', 'read the API key from standard input')
    .addHelpText(
      'after',
      example(
        'printenv ANTHROPIC_API_KEY | waggle model set default --provider anthropic --model claude-sonnet-4-5 --key-stdin',
      ),
    )
    .action(async (name, { provider, model: modelId, baseUrl, timeout: timeoutSeconds, keyStdin }) => {
      const apiKey = keyStdin && (await readText('-'))
      await withApi(program, (api) =>
        api.models.set.mutate({ name, provider, modelId, baseUrl, timeoutSeconds, apiKey }),
      )
      print(program, { name }, () => `Model ${name} is set.`)
    })
  model
    .command('list')
    .description('list models')
    .addHelpText('after', example('waggle model list'))
    .action(async () => {
      print(program, await withApi(program, (api) => api.models.list.query()), (models) =>
        table(
          ['NAME', 'PROVIDER', 'MODEL', 'ADDRESS', 'KEY'],
          models.map((row) => [
            row.name,
            row.provider,
            row.modelId,
            row.baseUrl,
            row.hasKey ? 'stored' : 'none',
          ]),
          'No models yet. Add one with `waggle model set`.',
        ),
      )
    })
  model
    .command('remove <name>')
    .description('remove a model and erase its key')
    .addHelpText('after', example('waggle model remove default'))
    .action(async (name) => {
      await withApi(program, (api) => api.models.remove.mutate({ name }))
      print(program, { name }, () => `Model ${name} is removed.`)
    })
}
