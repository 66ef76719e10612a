import { Argument, InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { parseCount } from '../input.ts'
import { print, table } from '../output.ts'
import type { Program } from '../program.ts'
import { addVersionedCommands } from './workflow.ts'

const appOption = new Option('--app <name>', 'the app').default('default')

const GRANTS = [
  { verb: 'grant', isGranted: true, description: "let an app's runs use a connector", done: 'may use' },
  {
    verb: 'withdraw',
    isGranted: false,
    description: 'take that back, and cancel its pending approvals',
    done: 'may not use',
  },
] as const

const EFFECTS = { allow: 'is allowed', ask: 'asks for approval', deny: 'is denied' }

const observing = (app: string): string =>
  `\nIt is in observe mode, so writes are only recorded. To send them: waggle app mode ${app} optimize --reason TEXT`

function parseAction(text: string): { connector: string; action: string } {
  const [connector, action, more] = text.split('.')
  if (!connector || !action || more !== undefined)
    throw new InvalidArgumentError('Give it as CONNECTOR.ACTION.')
  return { connector, action }
}

export function addConnectorCommands(program: Program): void {
  const command = addVersionedCommands(
    program,
    'connector',
    'let workflows act in other systems, under policy',
  )
  command
    .command('list')
    .description("list connectors' actions, with each app's grant and policy")
    .addHelpText('after', example('waggle connector list'))
    .action(async () => {
      print(program, await withApi(program, (api) => api.connectors.list.query()), (connectors) =>
        table(
          ['ACTION', 'VERSION', 'ACCESS', 'CREDENTIAL', 'APP', 'POLICY'],
          connectors.flatMap(({ name, version, actions, apps, hasCredential, needsCredential }) =>
            actions.flatMap((action) =>
              apps.map(({ app, isGranted, policies }) => {
                const policy = policies[action.name]
                const credential = hasCredential ? 'stored' : needsCredential ? 'missing' : null
                const effect =
                  policy?.effect === 'ask'
                    ? `ask, for ${policy.expiresInSeconds} s${policy.selfApproval ? ', self-approval' : ''}`
                    : policy?.effect
                return [
                  `${name}.${action.name}`,
                  version,
                  action.access,
                  credential,
                  app,
                  isGranted ? effect : 'not granted',
                ]
              }),
            ),
          ),
          'No connectors yet. Add one with `waggle connector apply`.',
        ),
      )
    })
  for (const { verb, isGranted, description, done } of GRANTS) {
    command
      .command(`${verb} <name>`)
      .description(description)
      .addOption(appOption)
      .addHelpText('after', example(`waggle connector ${verb} orders --app support`))
      .action(async (connector, { app }) => {
        const input = { app, connector, isGranted }
        const isObserving = await withApi(program, async (api) => {
          await api.connectors.setGrant.mutate(input)
          const modes = isGranted ? await api.governance.modes.query() : []
          return modes.some((row) => row.app === app && row.mode === 'observe')
        })
        print(program, input, () => `App ${app} ${done} ${connector}.${isObserving ? observing(app) : ''}`)
      })
  }
  command
    .command('policy')
    .argument('<connector.action>', 'the action', parseAction)
    .addArgument(new Argument('<effect>').choices(['allow', 'ask', 'deny'] as const))
    .description("replace an action's policy; without one, a read is allowed and a write asks")
    .addOption(appOption)
    .option('--self-approval', 'let the person who asked decide it too')
    .option(
      '--expires-in <seconds>',
      'when an undecided request counts as denied (default: 86400)',
      parseCount,
    )
    .addHelpText('after', example('waggle connector policy orders.refund ask --expires-in 3600'))
    .action(async (target, effect, { app, selfApproval, expiresIn: expiresInSeconds }) => {
      const input = { ...target, app, effect, selfApproval, expiresInSeconds }
      await withApi(program, (api) => api.connectors.setPolicy.mutate(input))
      print(program, input, () => `In app ${app}, ${target.connector}.${target.action} ${EFFECTS[effect]}.`)
    })
}
