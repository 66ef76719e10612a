import { type Executor, type RunJob, type RunOutcome, unexpectedFailure, type Worker } from '@waggle/bridge'
import { performAction } from './actions/perform-action.ts'
import { loadWorkflowToRun } from './definition/load-workflow.ts'
import type { TemplateScope } from './definition/templates.ts'
import { Checkpoints } from './engine/checkpoints.ts'
import type { Engine, RunContext } from './engine/context.ts'
import { fail, RunEnded } from './engine/endings.ts'
import { footnoteFor } from './engine/footnote.ts'
import { runSteps } from './engine/run-steps.ts'
import { askModel } from './models/ask-model.ts'
import { nameOf } from './models/conversation.ts'

export { purgeExpiredResults } from './engine/purge.ts'
export { answerReceiptRequests } from './receipts/full-receipt.ts'

const engine: Engine = {
  runSteps,
  askModel,
  performAction,
  runAcpAgent: async (request) => (await import('./acp/run-acp-agent.ts')).runAcpAgent(request),
}

export function createExecutor(worker: Worker, given: Pick<RunContext, 'tools' | 'desk'>): Executor {
  return { execute: (job) => execute(worker, given, job), footnote: (run) => footnoteFor(worker.db, run) }
}

/** Each claim runs the workflow from its start, and checkpoints carry it straight to where it left off. */
async function execute(
  worker: Worker,
  given: Pick<RunContext, 'tools' | 'desk'>,
  job: RunJob,
): Promise<RunOutcome> {
  const { run } = job
  const effects = { borrowedActionIds: [], hasEffects: run.hasEffects || run.retry > 0 }
  let context: RunContext | undefined
  let ending: RunOutcome
  try {
    const workflow = await loadWorkflowToRun(worker.db, job)
    if (!workflow) throw fail('workflow_missing')
    context = {
      engine,
      worker,
      job,
      workflow,
      ...given,
      ...effects,
      scope: scopeOf(job),
      actionsUnderWay: new Map(),
      checkpoints: await Checkpoints.load(worker, job, workflow),
    }
    await runSteps(context, workflow.definition.steps)
    throw new Error('the workflow ended without a reply')
  } catch (error) {
    ending = error instanceof RunEnded ? error.outcome : unexpectedFailure(worker, job, error)
  }
  const outcome = {
    ...ending,
    workflowVersion: context?.workflow.version,
    checkpoint: context?.checkpoints.unstored,
  }
  const { hasEffects, borrowedActionIds } = context ?? effects
  return hasEffects && outcome.kind !== 'parked'
    ? { ...outcome, footnote: await footnoteFor(worker.db, run, borrowedActionIds) }
    : outcome
}

function scopeOf(job: RunJob): TemplateScope {
  const { run, mapping, agent } = job
  const { text, author } = job.message()
  const subject = nameOf(job, run.requester)
  const role = mapping.channel(run.channelUuid)?.memberBySubject.get(subject)?.role ?? ''
  const labels =
    mapping.channel(run.channelUuid)?.agents.map(({ name, displayName = name }) => `@${displayName}`) ?? []
  const words = labels
    .sort((a, b) => b.length - a.length)
    .reduce((rest, label) => rest.replaceAll(label, ''), text)
    .trim()
  return {
    message: { text, words, author: nameOf(job, author) },
    requester: { subject, role },
    agent: { name: agent.name },
    run: { id: run.id },
    steps: {},
  }
}
