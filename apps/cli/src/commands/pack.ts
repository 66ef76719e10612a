import { realpathSync } from 'node:fs'
import { Option } from '@commander-js/extra-typings'
import { readSettings } from '@waggle/core/settings'
import { PACK_TARGETS, type PackTarget, TARGET_NAMES } from '@waggle/team/pack-targets'
import type { KeyIssuer, PackReport } from '@waggle/team/packs'
import { type Api, withApi } from '../api.ts'
import { example } from '../help.ts'
import { print, printable } from '../output.ts'
import type { Program } from '../program.ts'

const NEXT_STEPS: Record<PackTarget, string> = {
  buzz: 'Buzz validates a pack but does not install one. For Buzz Desktop, use --target buzz-desktop.',
  'buzz-desktop':
    'Import it once in Buzz Desktop, under Agents, Agent teams. A second import doubles the team.',
  'claude-code': 'Load it with `claude --plugin-dir` and that folder.',
  'agents-md': 'Start your agent in that folder.',
}

function describeReport({ ok, problems }: PackReport): string {
  const lines = problems.map(({ level, file, message }) => printable(`${level}: ${file}: ${message}`))
  const valid = problems.length > 0 ? 'Valid, with warnings.' : 'Valid.'
  return [...lines, ok ? valid : 'Not valid.'].join('\n')
}

const issuerOf = ({ keys }: Api): KeyIssuer => ({
  create: (key) => keys.create.mutate(key),
  list: () => keys.list.query(),
  revoke: (id) => keys.revoke.mutate({ id }),
})

/** What tells `waggle mcp` where the store is, in a host that passes on none of this environment. */
function storeEnv(url: string | undefined): Record<string, string> {
  const { WAGGLE_URL, WAGGLE_DATA, WAGGLE_KEYS, WAGGLE_POSTGRES_BIN, DATABASE_URL } = readSettings()
  const server = url ? readSettings({ WAGGLE_URL: url }).WAGGLE_URL : WAGGLE_URL
  const env = server
    ? { WAGGLE_URL: server }
    : { WAGGLE_DATA, WAGGLE_KEYS, WAGGLE_POSTGRES_BIN, DATABASE_URL }
  return Object.fromEntries(Object.entries(env).flatMap(([name, value]) => (value ? [[name, value]] : [])))
}

export function addPackCommands(program: Program): void {
  const pack = program
    .command('pack')
    .description('run the ten personas in Buzz Desktop, Claude Code or another host')
  const targets = TARGET_NAMES.map((name) => `\n  ${name.padEnd(14)}${PACK_TARGETS[name]}`).join('')
  pack
    .command('emit')
    .description('write the personas in the format of a host, with no key in them')
    .addOption(new Option('--target <target>', 'the format').choices(TARGET_NAMES).makeOptionMandatory())
    .requiredOption('--out <folder>', 'where to write it')
    .addHelpText(
      'after',
      `\nTargets:${targets}\n${example('waggle pack emit --target buzz-desktop --out team')}`,
    )
    .action(async ({ target, out }) => {
      const files = (await import('@waggle/team/packs')).writePack(target, out)
      print(program, { target, out, files }, () =>
        [
          `Wrote ${PACK_TARGETS[target]} to ${out}.`,
          NEXT_STEPS[target],
          'To reach a project, the personas need `waggle` on their PATH and `waggle pack connect`.',
        ].join('\n'),
      )
    })
  pack
    .command('validate <folder>')
    .description('check a Buzz Persona Pack, or anything else that `pack emit` wrote')
    .addHelpText('after', example('waggle pack validate team'))
    .action(async (folder) => {
      const report = (await import('@waggle/team/packs')).validatePack(folder)
      print(program, report, describeReport)
      if (!report.ok) process.exitCode = 1
    })
  pack
    .command('connect')
    .description('give each persona a key to one project, and the MCP settings for its host')
    .requiredOption('--projectId <id>', 'the only project that the keys reach')
    .option('--persona <slugs...>', 'only these personas')
    .option('--url <url>', 'the server that they are to call (default: WAGGLE_URL, or else the data folder)')
    .option('--out <folder>', 'where to save the settings (default: where emitted personas look for them)')
    .option('--replace', 'overwrite earlier settings there, and revoke their keys')
    .addHelpText('after', example('waggle pack connect --projectId library-cards-5f3a9c1e'))
    .action(async ({ projectId, persona: slugs, url, out, replace }) => {
      const { connectPersonas, defaultConnectionsFolder } = await import('@waggle/team/packs')
      const folder = out ?? defaultConnectionsFolder(readSettings())
      const env = storeEnv(url)
      const server = { command: process.execPath, args: [realpathSync(process.argv[1] ?? ''), 'mcp'], env }
      const connections = await withApi(program, (api) =>
        connectPersonas(issuerOf(api), { projectId, folder, slugs, replace, server }),
      )
      if (env.DATABASE_URL)
        console.error('These settings hold DATABASE_URL. With --url they would hold only the key.')
      print(program, { projectId, folder, connections }, () =>
        [
          `Connected ${connections.map(({ persona }) => persona).join(', ')} to ${projectId}.`,
          `Each has a folder in ${folder} with mcp.json, codex.toml and goose.yaml. They hold its key.`,
        ].join('\n'),
      )
    })
}
