import { reason } from './reason.ts'

export const RUN_FAULTS = {
  crashed: reason(
    'Worker stopped',
    'The worker stopped each time that it ran this.',
    "Check the runner's log and memory, then retry.",
  ),
  internal_error: reason(
    'Internal error',
    'Waggle met an error that it did not expect.',
    'Read the log reference on the host, then retry.',
  ),
  empty_answer: reason(
    'Empty answer',
    'The agent returned no text.',
    "Check the agent's model and instructions, then retry.",
  ),
  answer_too_long: reason(
    'Answer too long',
    'The answer is over the limit of 1 MB.',
    'Have the agent answer more briefly.',
  ),
  timeout: reason(
    'Timed out',
    'The agent did not finish in the time allowed.',
    'Retry, or allow it more time.',
  ),
  workflow_missing: reason(
    'Workflow missing',
    "The agent's workflow does not exist.",
    'Correct the mapping, then retry.',
  ),
  bad_answer: reason(
    'Wrong shape of answer',
    "The agent's answer does not meet the step's output schema.",
    'Read the log reference, then retry.',
  ),
  step_limit: reason(
    'Step limit',
    'The agent used all the turns that it is allowed without answering.',
    "Raise the step's maxSteps, or narrow its task.",
  ),
  token_limit: reason(
    'Token limit',
    'The agent used all the tokens that it is allowed without answering.',
    "Raise the step's maxTokens, or narrow its task.",
  ),
  step_too_large: reason(
    'Result too large',
    "A step's result or message is over its size limit.",
    'Have the step produce less.',
  ),
  bad_template: reason(
    'Template error',
    "One of the workflow's templates could not be filled in.",
    'Read the log reference, correct the workflow, then retry.',
  ),
  bad_arguments: reason(
    'Wrong arguments',
    'A step gave an action or tool arguments that it does not accept.',
    'Read the log reference, correct the workflow, then retry.',
  ),
  action_missing: reason(
    'Action missing',
    'The workflow names a tool or connector action that does not exist.',
    'Apply the connector or correct the workflow, then retry.',
  ),
  lookup_failed: reason(
    'Lookup failed',
    'A tool or connector could not be read.',
    'Read the log reference, then retry.',
  ),
  delegate_missing: reason(
    'Delegate missing',
    'The workflow hands off to someone who is not an agent in this channel.',
    'Add the agent to the channel and the mapping, then retry.',
  ),
  agent_missing: reason(
    'Agent not configured',
    "The ACP agent is not in the deployment's configuration for this tenant, or cannot be started.",
    "Read the log reference, correct the configuration on the runner's host, then retry.",
  ),
  agent_crashed: reason(
    'Agent crashed',
    "The agent's process stopped before it answered.",
    'Read the log reference, then retry.',
  ),
  agent_refused: reason(
    'Agent refused',
    'The agent refused the request, or was stopped for acting without permission.',
    'Read the log reference.',
  ),
  model_missing: reason(
    'No model',
    'No model is configured for this agent.',
    'Add one under Models in the dashboard, or with `waggle model set`, then retry.',
  ),
  model_auth: reason(
    'Model key refused',
    "The model's provider refused the key.",
    'Store a valid key, then retry.',
  ),
  model_refused: reason(
    'Model request refused',
    "The model's provider refused the request.",
    "Check the model's id and address, then retry.",
  ),
  model_unavailable: reason(
    'Model unavailable',
    "The model's provider could not be reached, or failed.",
    'Retry once it is back.',
  ),
  model_rate_limited: reason(
    'Model rate limit',
    "The model's provider is limiting requests.",
    'The run waits and goes on by itself, for up to a day.',
  ),
}
