import { isRefusal, parseOrRefuse } from '@waggle/core/errors'
import { nameSchema } from '@waggle/core/names'
import { z } from 'zod'
import { id, inputs } from '../definition/fields.ts'
import { defineStep } from '../definition/step-type.ts'
import { checkpointed, failWith, fillInputs, type RunContext, toolContextOf } from '../engine/context.ts'
import { end, fail } from '../engine/endings.ts'
import type { AgentTool } from '../tools.ts'

export const toolSchema = z.strictObject({ id, type: z.literal('tool'), tool: nameSchema, with: inputs })
type ToolStep = z.output<typeof toolSchema>

export const tool = defineStep<ToolStep>({
  schema: () => toolSchema,
  results: ['output'],
  templates: (step) => ({ with: step.with }),
  names: (step) => ({ tools: [step.tool] }),
  subject: (step) => step.tool,
  run: checkpointed(runToolStep),
})

export function toolNamed({ tools }: RunContext, name: string): AgentTool {
  const tool = tools.find((candidate) => candidate.name === name)
  if (!tool) throw fail('action_missing')
  return tool
}

export async function callTool(
  context: RunContext,
  tool: AgentTool,
  input: unknown,
  folder: string | null = null,
): Promise<unknown> {
  const parsed = parseOrRefuse(tool.inputSchema, input, 'The arguments are not valid.')
  return (await tool.call(parsed, toolContextOf(context, folder))) ?? null
}

async function runToolStep(context: RunContext, step: ToolStep): Promise<{ output: unknown }> {
  try {
    return { output: await callTool(context, toolNamed(context, step.tool), fillInputs(context, step.with)) }
  } catch (error) {
    if (isRefusal(error) && error.code === 'forbidden')
      throw end('declined', 'I cannot reach what I would need for this from here.')
    throw isRefusal(error)
      ? failWith(context, error.code === 'invalid' ? 'bad_arguments' : 'lookup_failed', error.message)
      : error
  }
}
