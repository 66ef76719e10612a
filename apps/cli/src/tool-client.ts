import { getUntypedClient } from '@trpc/client'
import { Refusal } from '@waggle/core/errors'
import { readSettings } from '@waggle/core/settings'
import type { ToolCommand } from '@waggle/tools/commands'
import { type Api, type ApiOptions, withApi } from './api.ts'
import type { Agent } from './local-api/protocol.ts'
import type { Program } from './program.ts'

/** Put in by the bundler, from the catalogue. */
declare const BUILT_TOOL_COMMANDS: ToolCommand[]
export const TOOL_COMMANDS = BUILT_TOOL_COMMANDS

export interface ActingAs extends Agent {
  /** Acts with the key that `waggle pack connect` saved for it. */
  persona?: string
}

export function callTool(api: Api, name: ToolCommand['name'], input: unknown): Promise<unknown> {
  const isRead = TOOL_COMMANDS.some((command) => command.name === name && command.access === 'read')
  return getUntypedClient(api)[isRead ? 'query' : 'mutation'](`sd.${name}`, input)
}

export async function withToolApi<Result>(
  program: Program,
  { agent, projectId, persona }: ActingAs,
  action: (api: Api) => Promise<Result>,
  { isLongLived }: Pick<ApiOptions, 'isLongLived'> = {},
): Promise<Result> {
  if (persona !== undefined) {
    if ((agent ?? projectId) !== undefined)
      throw new Refusal(
        'invalid',
        '--persona decides who acts, and in which project. Leave out the other flag.',
      )
    Object.assign(process.env, (await import('@waggle/team/packs')).connectionEnv(readSettings(), persona))
  }
  if ((agent ?? projectId) !== undefined && readSettings().WAGGLE_API_KEY)
    throw new Refusal(
      'invalid',
      'WAGGLE_API_KEY decides who acts, and in which project. Unset it, or leave out the flag.',
    )
  return withApi(program, action, { designer: { agent, projectId }, isLongLived })
}
