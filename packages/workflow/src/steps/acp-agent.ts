import { withoutSecrets } from '@waggle/core/secrets'
import { tenantNameOf } from '../deployment/tenant-name.ts'
import { addUsage, type StepNotes } from '../engine/checkpoints.ts'
import { failWith, type RunContext } from '../engine/context.ts'
import type { AgentStep } from './agent.ts'
import { type AgentAnswer, briefingFor, readAnswer, repairRequest } from './agent-answer.ts'
import { offeredTools } from './agent-tools.ts'

export async function runAcpStep(
  context: RunContext,
  step: AgentStep,
  name: string,
  notes: StepNotes,
): Promise<AgentAnswer> {
  const { system, turns } = await briefingFor(context, step)
  const prompt = [
    system,
    ...turns.map(({ role, content }) => (role === 'assistant' ? `You: ${content}` : content)),
  ].join('\n\n')
  const answer = await askAgent(context, step, name, prompt, notes)
  const repair = await repairRequest(context, answer)
  return repair
    ? askAgent(context, step, name, `${prompt}\n\nYou: ${answer.text}\n\n${repair}`, notes)
    : answer
}

async function askAgent(
  context: RunContext,
  step: AgentStep,
  name: string,
  prompt: string,
  notes: StepNotes,
): Promise<AgentAnswer> {
  const { worker, job } = context
  const result = await context.engine.runAcpAgent({
    name,
    settings: worker.settings,
    tenantName: await tenantNameOf(worker.db, job.run.tenantId),
    signal: job.signal,
    prompt,
    tools: (folder) =>
      offeredTools(context, step, folder).map((tool) => ({
        ...tool,
        call: (input) => tool.call(input, step.id),
      })),
    timeoutSeconds: step.timeoutSeconds,
  })
  job.signal.throwIfAborted()
  if (result.kind === 'failed') throw failWith(context, result.fault, result.error, result.secrets)

  const { text, stopReason, usage, permissions, secrets } = result
  addUsage(notes, usage ?? {})
  notes.detail = { acp: name, stopReason, permissions }
  if (stopReason === 'refusal' || stopReason === 'cancelled')
    throw failWith(context, 'agent_refused', `stop reason: ${stopReason}`)
  const answer = readAnswer(step, withoutSecrets(text, secrets), stopReason !== 'end_turn')
  if ('problem' in answer) throw failWith(context, 'bad_answer', answer.problem)
  return answer
}
