import { REASONS } from '@waggle/bridge'
import { isRefusal } from '@waggle/core/errors'
import { z } from 'zod'
import type { ActionResult } from '../actions/perform-action.ts'
import { loadConnector } from '../connectors/load-connector.ts'
import type { RunContext } from '../engine/context.ts'
import { fail } from '../engine/endings.ts'
import type { JsonSchema } from '../json-schema.ts'
import type { AgentStep } from './agent.ts'
import { requestGate } from './gate.ts'
import { delegate, findDelegate, MAX_TASK_CHARACTERS } from './handoff.ts'
import { callTool, toolNamed } from './tool.ts'

/** Something that an agent may call. What is not on its list does not exist for it. */
export interface Callable {
  name: string
  description: string
  inputSchema: JsonSchema
  type: 'tool' | 'action' | 'delegate' | 'gate'
  /** The result is for the agent to read, a mistake of its own included. */
  call(input: unknown, key: string): Promise<unknown>
}

export function offeredTools(context: RunContext, { tools }: AgentStep, folder: string | null): Callable[] {
  return tools.map((name) => {
    const tool = toolNamed(context, name)
    const call = (input: unknown): Promise<unknown> =>
      callTool(context, tool, input, folder).catch((error: unknown) =>
        isRefusal(error) ? { error: error.message } : Promise.reject(error),
      )
    return {
      name,
      type: 'tool',
      description: tool.description,
      inputSchema: z.toJSONSchema(tool.inputSchema, { io: 'input' }),
      call,
    }
  })
}

export async function everythingOffered(context: RunContext, step: AgentStep): Promise<Callable[]> {
  const actions = await Promise.all(step.actions.map((reference) => offeredAction(context, reference)))
  return [
    ...offeredTools(context, step, null),
    ...actions,
    ...offeredHandoff(context, step),
    ...(step.preparesGates ? [offeredGate(context)] : []),
  ]
}

const offeredGate = (context: RunContext): Callable => ({
  name: 'request_gate',
  type: 'gate',
  description:
    'Asks a person to decide the gate to the next phase, which ends your turn. If the gate is blocked, it says by what instead.',
  inputSchema: { type: 'object', properties: {} },
  call: (_input, key) => requestGate(context, key),
})

async function offeredAction(context: RunContext, reference: string): Promise<Callable> {
  const [connector = '', name = ''] = reference.split('.')
  const action = (await loadConnector(context.worker.db.prisma, context.job.run.tenantId, connector))
    ?.manifest.actions[name]
  if (!action) throw fail('action_missing')
  return {
    name: `${connector}__${name}`,
    type: 'action',
    description: action.description,
    inputSchema: action.arguments,
    call: async (input, key) => forAgent(await context.engine.performAction(context, key, reference, input)),
  }
}

function forAgent(result: ActionResult): object {
  if (result.status === 'succeeded') return { result: result.output }
  if (result.status === 'observed')
    return { carriedOut: false, why: 'The app is in observe mode, so the action was only recorded.' }
  if (result.status === 'invalid') return { error: result.problem }
  if ('reason' in result)
    return { carriedOut: false, why: REASONS[result.reason].explanation, response: result.output }
  return { error: 'The lookup failed.', response: result.output }
}

function offeredHandoff(context: RunContext, { delegates, deadlineSeconds }: AgentStep): Callable[] {
  const { job } = context
  // One workflow can serve several agents, so its list may name this one, or one that this channel lacks.
  const names = delegates.flatMap((to) => findDelegate(job, to)?.name ?? [])
  if (names.length === 0) return []
  const input = z.object({ to: z.enum(names), task: z.string().min(1).max(MAX_TASK_CHARACTERS) })
  const about = (name: string): string =>
    `${name}: ${job.mapping.agentIn(job.run.channelUuid, name)?.about ?? 'an agent'}`
  return [
    {
      name: 'hand_off',
      type: 'delegate',
      description: `Hands a task to another agent, which sees nothing but the task, and returns its report.\n${names.map(about).join('\n')}`,
      inputSchema: z.toJSONSchema(input),
      async call(given, key) {
        const { data, error } = input.safeParse(given)
        return data
          ? delegate(context, key, data.to, data.task, deadlineSeconds)
          : { error: z.prettifyError(error) }
      },
    },
  ]
}
