import type { Caller } from '@waggle/access'
import { type FieldProblem, fieldPath } from '@waggle/core/errors'
import type { Transaction } from '@waggle/db'
import { configuredAcpAgents } from '../acp/configured-agents.ts'
import { loadConnector } from '../connectors/load-connector.ts'
import type { AgentTool } from '../tools.ts'
import { BUILT_INS } from './built-ins.ts'
import { everyStep, typeOf, type Workflow } from './schema.ts'
import type { Names } from './step-type.ts'

/** What the workflow names that its tenant does not have. */
export async function referenceProblems(
  tx: Transaction,
  caller: Caller,
  workflow: Workflow,
  tools: readonly Pick<AgentTool, 'name'>[],
): Promise<FieldProblem[]> {
  const { tenantId } = caller
  const problems: FieldProblem[] = []
  if (BUILT_INS.some(({ name }) => name === workflow.name))
    problems.push({ field: 'name', message: 'is the name of a built-in workflow' })
  const models = await tx.languageModel.findMany({ where: { tenantId }, select: { name: true } })
  for (const [step, path] of everyStep(workflow.steps)) {
    const report = (message: string): number => problems.push({ field: fieldPath(path), message })
    const named = (kind: keyof Names): string[] =>
      typeOf(step)
        .names?.(step)
        [kind]?.filter((name) => name !== undefined) ?? []
    for (const model of named('models')) {
      if (!models.some(({ name }) => name === model))
        report(`names the model ${model}, which is not set; see \`waggle model set\``)
    }
    for (const agent of named('acpAgents')) {
      if ((await configuredAcpAgents(tx, caller))?.includes(agent) === false)
        report(`names the ACP agent ${agent}, which no valid waggle.yaml gives to this tenant`)
    }
    for (const tool of named('tools'))
      if (!tools.some(({ name }) => name === tool)) report(`names the tool ${tool}, which does not exist`)
    for (const reference of named('actions')) {
      const [connector = '', action = ''] = reference.split('.')
      const actions = (await loadConnector(tx, tenantId, connector))?.manifest.actions
      if (!actions)
        report(`names the connector ${connector}, which has not been applied; see \`waggle connector apply\``)
      else if (!Object.hasOwn(actions, action))
        report(`names ${reference}; that connector has: ${Object.keys(actions).join(', ')}`)
      else if (path.includes('gather') && actions[action]?.access === 'write')
        report(`gathers with ${reference}, which is a write`)
    }
  }
  return problems
}
