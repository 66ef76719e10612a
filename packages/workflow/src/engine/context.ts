import type { RunFault, RunJob, Worker } from '@waggle/bridge'
import type { runAcpAgent } from '../acp/run-acp-agent.ts'
import type { ActionResult, performAction } from '../actions/perform-action.ts'
import type { LoadedWorkflow } from '../definition/load-workflow.ts'
import type { Step } from '../definition/step-type.ts'
import { render, renderInputs, type TemplateScope } from '../definition/templates.ts'
import type { askModel } from '../models/ask-model.ts'
import type { ProjectContext, ProjectDesk } from '../project-desk.ts'
import type { AgentTool, ToolContext } from '../tools.ts'
import type { Checkpoints, StepNotes } from './checkpoints.ts'
import { fail, type RunEnded } from './endings.ts'

/** Steps are handed these, so that a process which only validates or draws workflows loads no model, ACP or MCP client. */
export interface Engine {
  runSteps(context: RunContext, steps: Step[]): Promise<void>
  askModel: typeof askModel
  performAction: typeof performAction
  runAcpAgent: typeof runAcpAgent
}

/** One claim of a run. Every step, however deeply nested, has this and no other rights. */
export interface RunContext {
  engine: Engine
  worker: Worker
  job: RunJob
  workflow: LoadedWorkflow
  tools: readonly AgentTool[]
  desk: ProjectDesk
  checkpoints: Checkpoints
  scope: TemplateScope
  actionsUnderWay: Map<string, Promise<ActionResult>>
  /** Writes that it did not make, because the same agent had made them for another handoff. */
  borrowedActionIds: string[]
  /** Whether the reply may have actions or handoffs to account for. */
  hasEffects: boolean
}

/** Does a step's work once for the run, however often that is claimed, and lets later steps read the result. */
export function checkpointed<Own extends Step, Result>(
  work: (context: RunContext, step: Own, notes: StepNotes) => Promise<Result>,
): (context: RunContext, step: Own) => Promise<Result> {
  return async (context, step) => {
    const result = await context.checkpoints.run(
      step.id,
      step.type,
      (notes) => work(context, step, notes),
      isFinalAnswer(context, step),
    )
    context.scope.steps[step.id] = result
    return result
  }
}

/** Whether only filling in the reply is left after this agent. In a project's channel, the reply is also checked and recorded. */
function isFinalAnswer(context: RunContext, step: Step): boolean {
  const { steps } = context.workflow.definition
  return (
    step.type === 'agent' && steps.at(-2) === step && steps.at(-1)?.type === 'reply' && !projectOf(context)
  )
}

export function failWith(
  { worker, job }: RunContext,
  fault: RunFault,
  cause: unknown,
  secrets: string[] = [],
  isWorthRetrying = false,
): RunEnded {
  return fail(
    fault,
    worker.log.failure('a step failed', cause, { run: job.run.id, fault }, secrets),
    isWorthRetrying,
  )
}

function filling<Value>(context: RunContext, fillIn: () => Value): Value {
  try {
    return fillIn()
  } catch (error) {
    throw failWith(context, 'bad_template', (error as Error).message)
  }
}

export const fill = (context: RunContext, template: string): string =>
  filling(context, () => render(template, context.scope))

export const fillInputs = (context: RunContext, inputs: object): unknown =>
  filling(context, () => renderInputs(inputs, context.scope))

export function toolContextOf({ job }: RunContext, folder: string | null = null): ToolContext {
  const { tenantId, appId, id: runId, channelUuid } = job.run
  return {
    tenantId,
    appId,
    runId,
    folder,
    agent: job.agent.name,
    projectId: job.mapping.channel(channelUuid)?.project ?? null,
  }
}

export function projectOf(context: RunContext): ProjectContext | null {
  const { projectId, ...rest } = toolContextOf(context)
  return projectId ? { ...rest, projectId } : null
}
