import { authorise, type Caller } from '@waggle/access'
import { activeMappingsOf, type Check, explainReason, runDoctor } from '@waggle/bridge'
import { configuredAcpAgents } from './acp/configured-agents.ts'
import { BUILT_INS } from './definition/built-ins.ts'
import { everyStep, type Workflow } from './definition/schema.ts'
import { type AgentStep, isAgentStep } from './steps/agent.ts'

const RUNNER_ELSEWHERE = {
  code: 'runner_elsewhere',
  label: 'Runner on another host',
  explanation: "ACP agents are configured on each runner's own host.",
  fix: 'Check `waggle.yaml` there.',
}

/** The bridge's check-up, with what only the workflows can tell. */
export async function diagnose(caller: Caller): ReturnType<typeof runDoctor> {
  authorise(caller, 'operations.read')
  const { isHealthy, checks } = await runDoctor(caller, await agentsModelWorkflows(caller))
  const acpChecks = await checkAcpAgents(caller)
  return {
    isHealthy: isHealthy && acpChecks.every(({ status }) => status !== 'failed'),
    checks: [...checks, ...acpChecks],
  }
}

/** Those that call the model that the mapping gives their agent. The caller has been authorised. */
export async function agentsModelWorkflows(caller: Caller): Promise<string[]> {
  return [...(await agentStepsByWorkflow(caller))]
    .filter(([, steps]) => steps.some(({ model, acp }) => !model && !acp))
    .map(([name]) => name)
}

async function agentStepsByWorkflow(caller: Caller): Promise<Map<string, AgentStep[]>> {
  const stored = await caller.db.prisma.$queryRaw<{ definition: Workflow }[]>`
    SELECT DISTINCT ON (name) definition FROM "WorkflowVersion" WHERE "tenantId" = ${caller.tenantId}::uuid ORDER BY name, version DESC`
  return new Map(
    [...BUILT_INS, ...stored.map(({ definition }) => definition)].map(({ name, steps }) => [
      name,
      [...everyStep(steps)].map(([step]) => step).filter(isAgentStep),
    ]),
  )
}

async function checkAcpAgents(caller: Caller): Promise<Check[]> {
  const stepsOf = await agentStepsByWorkflow(caller)
  const steps = (await activeMappingsOf(caller))
    .flatMap(({ document }) => document.agents)
    .flatMap(({ workflow }) => stepsOf.get(workflow) ?? [])
  const configured = await configuredAcpAgents(caller.db.prisma, caller)
  return [...new Set(steps.flatMap(({ acp }) => acp ?? []))].map((subject) => {
    const line = { name: 'The ACP agent is configured', subject }
    if (!configured) return { ...line, status: 'not_run', cause: RUNNER_ELSEWHERE }
    return configured.includes(subject)
      ? { ...line, status: 'passed', cause: null }
      : { ...line, status: 'failed', cause: explainReason('agent_missing') }
  })
}
