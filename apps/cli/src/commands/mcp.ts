import { finished } from 'node:stream/promises'
import { readSettings } from '@waggle/core/settings'
import { attachFile, within } from '@waggle/tools/files'
import { type Api, explain } from '../api.ts'
import { example } from '../help.ts'
import { stopRequested } from '../launch/lifetime.ts'
import type { Program } from '../program.ts'
import { callTool, withToolApi } from '../tool-client.ts'

const DEFAULT_AGENT = 'mcp'

export function addMcpCommand(program: Program): void {
  program
    .command('mcp')
    .description("serve the design store's tools over stdio, always with an agent's rights")
    .option('--agent <name>', `without an API key: the agent's name (default: ${DEFAULT_AGENT})`)
    .option('--projectId <id>', 'without an API key: the only project that it reaches')
    .option('--persona <slug>', 'use the key that `waggle pack connect` saved for this persona')
    .option('--folder <path>', 'the only folder that it imports files from', '.')
    .addHelpText('after', example('waggle mcp --agent sd-critic --projectId library-cards-5f3a9c1e'))
    .action(async ({ agent, projectId, persona, folder }) => {
      const settings = readSettings()
      const [{ agentKeyNeeded, serveMcpOnStdio }, { createLog }] = await Promise.all([
        import('@waggle/tools/mcp'),
        import('@waggle/core/log'),
      ])
      // With a name it never falls back on whoever is logged in.
      const actingAs = {
        agent: agent ?? (settings.WAGGLE_API_KEY || persona ? undefined : DEFAULT_AGENT),
        projectId,
        persona,
      }
      const serve = async (api: Api): Promise<void> => {
        const { person, tools } = await api.account.me.query()
        if (person) throw agentKeyNeeded()
        const server = serveMcpOnStdio(
          async (name, input) => callTool(api, name, await attachFile(input, within(folder))).catch(explain),
          createLog(settings, 'mcp'),
          tools,
        )
        await Promise.race([finished(process.stdin), stopRequested()])
        await server.close()
      }
      await withToolApi(program, actingAs, serve, { isLongLived: true })
    })
}
