import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { WORKER_ROLES, type WorkerRole } from '@waggle/bridge/vocabulary'
import { keysFolder, readSettings } from '@waggle/core/settings'
import { onHost } from '../api.ts'
import type { DemoAddresses } from '../demo/run-demo.ts'
import { example } from '../help.ts'
import { unknownSettings } from '../launch/unknown-settings.ts'
import { print } from '../output.ts'
import type { Program } from '../program.ts'

function parsePort(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a port from 1 to 65535.')
  return Number(text)
}

const port = new Option('--port <number>', "the dashboard's port").argParser(parsePort).default(4100)

const probePort = new Option('--probe-port <number>', 'answer /livez and /readyz on this port').argParser(
  parsePort,
)

function parseRoles(text: string, earlier: WorkerRole[] = []): WorkerRole[] {
  const names = text.split(',')
  const roles = WORKER_ROLES.filter((role) => names.includes(role))
  if (roles.length < new Set(names).size)
    throw new InvalidArgumentError(`The roles are ${WORKER_ROLES.join(', ')}.`)
  return [...new Set([...earlier, ...roles])]
}

const describeDemo = ({ dashboard, chat, email, password, data }: DemoAddresses): string => `
Waggle is running, with a stand-in Buzz community. Its people, its research and its makerspace are fictional.

  Chat        ${chat}
  Dashboard   ${dashboard}
  Sign in as  ${email}
  Password    ${password}

1. Open the chat. In front-desk, Priya's booking waits for a second person: react to the request with ✅.
2. Open the dashboard. Every mention is there, with its run, its approval and its signed reply.
3. In sd/larkfield-makerspace, ten design agents take a project to its first human gate. A script plays their
   part once, in the first minute. Their evidence and maps are under Projects.

Ping and Bookings need no model key. Assistant and the ten design agents do: add one under Models.
For commands, set WAGGLE_DATA=${data}. Ctrl-C stops everything.
`

export function addServeCommands(program: Program): void {
  program.hook('preSubcommand', (_, command) => {
    // Those two say it in their log.
    if (['web', 'worker'].includes(command.name())) return
    for (const warning of unknownSettings()) console.error(`waggle: ${warning}`)
  })
  program
    .command('demo')
    .description('run everything with a stand-in community, in a data folder of its own')
    .addOption(port)
    .addHelpText('after', example('waggle demo'))
    .action(async ({ port }) => {
      const { runDemo } = await import('../demo/run-demo.ts')
      await runDemo(port, (addresses) => print(program, addresses, describeDemo))
    })
  program
    .command('up')
    .description('run the dashboard and the workers')
    .addOption(port)
    .addHelpText('after', example('waggle up --port 4100'))
    .action(async ({ port }) => {
      const { runUp } = await import('../launch/up.ts')
      await runUp(readSettings(), port, (addresses) =>
        print(program, addresses, ({ dashboard, setUp }) =>
          [`Waggle is running at ${dashboard}`, setUp && `Create the first administrator at ${setUp}`]
            .filter(Boolean)
            .join('\n'),
        ),
      )
    })
  program
    .command('worker')
    .description('run workers alone')
    .option('--role <roles>', `any of ${WORKER_ROLES.join(', ')}, with commas (default: all)`, parseRoles)
    .addOption(probePort)
    .addHelpText('after', example('waggle worker --role intake,publisher'))
    .action(async ({ role = [...WORKER_ROLES], probePort }) =>
      (await import('../launch/worker.ts')).runWorker(readSettings(), role, probePort),
    )
  program
    .command('web')
    .description('run the dashboard and API alone')
    .addOption(port)
    .addOption(probePort)
    .addHelpText('after', example('waggle web --port 4100'))
    .action(async ({ port, probePort }) =>
      (await import('../launch/web.ts')).runWeb(readSettings(), port, probePort),
    )
  program
    .command('init')
    .description("create the database's tables and the vault's keys, for a deployment of separate processes")
    .addHelpText('after', example('waggle init'))
    .action(async () => {
      const keys = await onHost(program, async (host) => keysFolder(host.settings))
      print(
        program,
        { keys },
        () => `Ready. The key files are in ${keys}. Back them up: the vault is lost without them.`,
      )
    })
}
