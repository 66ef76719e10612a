import { authorise, type Caller, DEFAULT_NAME } from '@waggle/access'
import { CLOCK_WINDOW_SECONDS } from '@waggle/buzz'
import { chunk } from '@waggle/core/collections'
import type { MappedAgent, MappingDocument } from '../mappings/document.ts'
import type { Survey, SurveyedChannel } from '../relay-requests/questions.ts'
import { restoreHold } from '../restore/status.ts'
import { WORKER_ROLES } from '../vocabulary.ts'
import { ASKING_AT_ONCE, type Asked, askAsAgent } from './ask-as-agent.ts'
import { type Check, explainFinding, explainMissingRole, explainReader } from './findings.ts'
import { getHealth, type Health } from './health.ts'
import { activeMappingsOf } from './scope.ts'
import { channelLabel, type ExplainedReason, explainReason } from './terms.ts'

const CLOCK_TOLERANCE_SECONDS = 30
/** The relay gave these about one key, so it was reached. */
const ADMISSION_FAULTS = ['auth_failed', 'not_relay_member', 'banned', 'timed_out']
/** The relay was never asked, or is only pacing us. */
const NOT_ASKED = ['no_intake', 'signer_revoked', 'rate_limited']

export interface Checkup {
  /** No check failed. One that was not run has neither passed nor failed. */
  isHealthy: boolean
  checks: Check[]
}

type Standing = Health & { hold: ExplainedReason | null }
type Surveyed = Asked<Survey> & { agent: MappedAgent }
type Result = Pick<Check, 'status' | 'cause'> & { where?: string }

const failure = (cause: ExplainedReason, where?: string): Result => ({ status: 'failed', cause, where })
const notRun = (cause: ExplainedReason | null): Result[] => [{ status: 'not_run', cause }]

/** One line for each thing that is wrong, or one to say that nothing is. */
const linesOf = (name: string, subject: string | null, results: Result[]): Check[] =>
  results.length === 0
    ? [{ name, subject, status: 'passed', cause: null }]
    : results.map(({ where, status, cause }) => ({
        name,
        subject: [subject, where].filter(Boolean).join(' in ') || null,
        status,
        cause,
      }))

function checkRelay(surveys: Surveyed[]): Result[] {
  if (surveys.some(({ cause }) => !cause || ADMISSION_FAULTS.includes(cause.code))) return []
  const fault = surveys.find(({ cause }) => cause && !NOT_ASKED.includes(cause.code))?.cause
  return fault ? [failure(fault)] : notRun(surveys[0]?.cause ?? null)
}

function checkClock(surveys: Surveyed[]): Result[] {
  const offset = surveys.find(({ answer }) => answer)?.answer?.clockOffsetSeconds
  if (offset === undefined) return notRun(surveys[0]?.cause ?? null)
  const seconds = Math.abs(offset)
  if (seconds <= CLOCK_TOLERANCE_SECONDS) return []
  const cause = {
    code: 'clock_skew',
    label: 'Clocks differ',
    explanation: `The relay's clock is ${seconds} s ${offset > 0 ? 'ahead of' : 'behind'} the worker's. Waggle allows for that, but past ${CLOCK_WINDOW_SECONDS} s the relay refuses clients that do not.`,
    fix: 'Turn on time synchronisation on both machines.',
  }
  return [{ status: seconds > CLOCK_WINDOW_SECONDS ? 'failed' : 'warning', cause }]
}

function checkAdmission({ cause }: Surveyed): Result[] {
  if (!cause) return []
  return [...ADMISSION_FAULTS, 'signer_revoked'].includes(cause.code) ? [failure(cause)] : notRun(cause)
}

interface Seat {
  where: string
  channel: SurveyedChannel | undefined
  role: string | undefined
}

function seatsOf({ channels }: MappingDocument, agent: MappedAgent, survey: Survey): Seat[] {
  return channels
    .filter(({ agents }) => agents.includes(agent.name))
    .map(({ id: uuid }) => {
      const channel = survey.channels.find(({ id }) => id === uuid)
      const role = channel?.members.find(({ pubkey }) => pubkey === agent.pubkey)?.role
      return { where: channelLabel({ uuid, name: channel?.name ?? null }), channel, role }
    })
}

const checkRosters = (seats: Seat[]): Result[] =>
  seats.flatMap(({ where, channel, role }) => {
    if (!role) return [failure(explainReason('not_channel_member'), where)]
    return channel?.isArchived ? [failure(explainReason('channel_archived'), where)] : []
  })

const checkMentions = (seats: Seat[], { respondsToAnyone }: Survey): Result[] => [
  ...(respondsToAnyone ? [] : [failure(explainFinding('no_agent_record'))]),
  ...seats.flatMap(({ where, role }): Result[] => {
    if (!role) return [{ status: 'not_run', cause: explainReason('not_channel_member'), where }]
    return role === 'bot' ? [] : [failure(explainFinding('not_a_bot'), where)]
  }),
]

function checkMembers({ channels, actors }: MappingDocument, surveys: Surveyed[]): Result[] {
  if (surveys.every(({ cause }) => cause)) return notRun(surveys[0]?.cause ?? null)
  const seen = new Map(
    surveys.flatMap(({ answer }) => answer?.channels ?? []).map((channel) => [channel.id, channel]),
  )
  const keyOf = new Map(actors.map(({ subject, pubkey }) => [subject, pubkey]))
  return channels.flatMap(({ id: uuid, members }): Result[] => {
    const channel = seen.get(uuid)
    const where = channelLabel({ uuid, name: channel?.name ?? null })
    if (!channel) return [{ status: 'not_run', cause: explainReason('not_channel_member'), where }]
    const onRoster = new Set<string | undefined>(channel.members.map(({ pubkey }) => pubkey))
    const isAnyAbsent = members.some(({ subject }) => !onRoster.has(keyOf.get(subject)))
    return isAnyAbsent ? [{ status: 'warning', cause: explainFinding('members_absent'), where }] : []
  })
}

function checkReaders({ name }: MappingDocument, { channels, rolesNotReported, hold }: Standing): Result[] {
  if (hold) return notRun(hold)
  if (rolesNotReported.includes('intake')) return notRun(explainMissingRole('intake'))
  return channels
    .filter(({ mapping }) => mapping === name)
    .flatMap((channel): Result[] => {
      const cause = explainReader(channel) ?? (channel.pausedAt && explainFinding('channel_paused'))
      return cause
        ? [{ status: channel.fault ? 'failed' : 'warning', cause, where: channelLabel(channel) }]
        : []
    })
}

async function checkMapping(
  caller: Caller,
  document: MappingDocument,
  health: Standing,
  lacksModel: (agent: MappedAgent) => boolean,
): Promise<Check[]> {
  const { name, agents, community } = document
  const surveys: Surveyed[] = []
  for (const some of chunk(agents, ASKING_AT_ONCE)) {
    const asking = some.map(async (agent) => ({
      agent,
      ...(await askAsAgent(
        caller,
        { credential: agent.credential, relay: community.relay },
        { kind: 'survey' },
      )),
    }))
    surveys.push(...(await Promise.all(asking)))
  }
  return [
    ...linesOf('The relay answers', name, checkRelay(surveys)),
    ...linesOf('The clocks agree', name, checkClock(surveys)),
    ...linesOf('Channels are being read', name, checkReaders(document, health)),
    ...linesOf('Mapped members are on the rosters', name, checkMembers(document, surveys)),
    ...surveys.flatMap((surveyed) => {
      const { agent, answer, cause } = surveyed
      const subject = `${name}/${agent.name}`
      const seats = answer ? seatsOf(document, agent, answer) : []
      return [
        ...linesOf('The relay admits the agent', subject, checkAdmission(surveyed)),
        ...linesOf('The agent is in its channels', subject, answer ? checkRosters(seats) : notRun(cause)),
        ...linesOf(
          'The agent can be mentioned',
          subject,
          answer ? checkMentions(seats, answer) : notRun(cause),
        ),
        ...linesOf(
          'The agent has any model that it needs',
          subject,
          lacksModel(agent) ? [failure(explainReason('model_missing'))] : [],
        ),
      ]
    }),
  ]
}

/** An agent that names no model needs the default one if its workflow is among `modelWorkflows`. */
export async function runDoctor(caller: Caller, modelWorkflows: readonly string[]): Promise<Checkup> {
  authorise(caller, 'operations.read')
  const [health, hold, mappings, models] = await Promise.all([
    getHealth(caller),
    restoreHold(caller),
    activeMappingsOf(caller),
    caller.db.prisma.languageModel.findMany({ where: { tenantId: caller.tenantId }, select: { name: true } }),
  ])
  const lacksModel = ({ workflow, model }: MappedAgent): boolean =>
    (model !== undefined || modelWorkflows.includes(workflow)) &&
    !models.some(({ name }) => name === (model ?? DEFAULT_NAME))

  const byMapping = await Promise.all(
    mappings.map(({ document }) => checkMapping(caller, document, { ...health, hold }, lacksModel)),
  )
  // A role that is neither needed nor running gets no line, which could only say that it is reporting.
  const roles = WORKER_ROLES.filter(
    (role) =>
      health.rolesNotReported.includes(role) || health.processes.some((each) => each.roles.includes(role)),
  )
  const checks = [
    ...(hold ? linesOf('The restore is finished', null, [failure(hold)]) : []),
    ...roles.flatMap((role) =>
      linesOf(
        'A worker is reporting',
        role,
        health.rolesNotReported.includes(role) ? [failure(explainMissingRole(role))] : [],
      ),
    ),
    ...linesOf(
      'A channel is mapped',
      null,
      mappings.length > 0 ? [] : [failure(explainFinding('no_mapping'))],
    ),
    ...byMapping.flat(),
  ]
  return { isHealthy: checks.every(({ status }) => status !== 'failed'), checks }
}
