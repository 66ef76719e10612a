import { groupBy } from '@waggle/core/collections'
import { parseOrRefuse } from '@waggle/core/errors'
import { checkMention } from './check-mention.ts'
import { distinct, type Finding, finding, type RepairStep, repairPlanOf } from './findings.ts'
import { type AuditInput, auditInput, type Roster, type Runtime } from './input.ts'
import { indexRuntimes, type JoinedRuntime, type Runtimes } from './runtimes.ts'

export const INVALID_INPUT = "The audit's input is not valid."

const LIVE_STATUSES = ['running', 'deployed', 'online', 'active']
const FAILED_STATUSES = ['error', 'failed', 'crashed']

type RuntimeState = 'active' | 'inactive' | 'error' | 'not_reported'

export interface PersonaIdentity {
  persona: string
  definitions: string[]
  runtimes: { pubkey: string | null; name: string | null; state: RuntimeState; isMember: boolean | null }[]
  /** The key to mention. Null while anything is found against the persona. */
  pubkey: string | null
}

export interface IdentityAudit {
  ok: boolean
  personas: PersonaIdentity[]
  findings: Finding[]
  repairPlan: RepairStep[]
  /** What the input said nothing of, and so has not been found in order. */
  notChecked: ('liveness' | 'membership' | 'mentions')[]
}

const statusOf = ({ status }: Runtime): string | undefined => status?.toLowerCase()

const hasFailed = (runtime: Runtime): boolean =>
  Boolean(runtime.has_error || runtime.last_error || runtime.last_error_code) ||
  FAILED_STATUSES.includes(statusOf(runtime) ?? '')

function isInactive(runtime: Runtime): boolean {
  const status = statusOf(runtime)
  return runtime.is_active === false || (!!status && ![...LIVE_STATUSES, ...FAILED_STATUSES].includes(status))
}

function stateOf(runtime: Runtime): RuntimeState {
  if (hasFailed(runtime)) return 'error'
  if (isInactive(runtime)) return 'inactive'
  // Desktop's `is_active` says nothing of a process.
  return runtime.status ? 'active' : 'not_reported'
}

/** A runtime's `persona_id` is the id of a definition, which is the persona's slug or says which persona it is. */
function joinRuntimes({ definitions, runtimes }: Roster): JoinedRuntime[] {
  const personaOfId = new Map(definitions.map(({ slug, persona }) => [slug, persona]))
  return runtimes
    .map((runtime) => ({
      ...runtime,
      persona: personaOfId.get(runtime.persona_id ?? '') ?? runtime.persona_id,
    }))
    .sort((a, b) => (a.pubkey ?? '').localeCompare(b.pubkey ?? '', 'en'))
}

function* checkCounts(persona: string, definitions: string[], runtimes: Runtime[]): Generator<Finding> {
  if (definitions.length === 0) yield finding('missing_definition', persona, 'Nothing defines it.')
  if (definitions.length > 1)
    yield finding('multiple_definitions', persona, `It has ${definitions.length} definitions.`, definitions)
  if (runtimes.length === 0) yield finding('missing_runtime', persona, 'No runtime has its persona_id.')
  const keys = runtimes.map(({ pubkey }) => pubkey)
  if (runtimes.length > 1)
    yield finding('multiple_runtimes', persona, `It has ${runtimes.length} runtimes.`, keys)
}

function* checkRuntime(persona: string, runtime: Runtime, isMember: boolean | null): Generator<Finding> {
  const { pubkey, last_error_code: code } = runtime
  if (!pubkey) yield finding('missing_pubkey', persona, 'A runtime has no valid public key.')
  if (hasFailed(runtime))
    yield finding('runtime_error', persona, `A runtime reports an error${code ? ` (code ${code})` : ''}.`, [
      pubkey,
    ])
  if (isInactive(runtime)) yield finding('inactive_runtime', persona, 'A runtime is not running.', [pubkey])
  if (isMember === false)
    yield finding('not_a_member', persona, "Its key is not on the channel's roster.", [pubkey])
}

function* checkSharedKeys(persona: string, own: Runtime[], all: Runtimes): Generator<Finding> {
  const keys = distinct(own.map(({ pubkey }) => pubkey))
  const shared = keys.flatMap(all.withKey).filter((other) => other.persona !== persona)
  if (shared.length === 0) return
  const others = distinct(shared.map((other) => other.persona ?? 'a runtime with no persona')).join(', ')
  const sharedKeys = shared.map(({ pubkey }) => pubkey)
  yield finding('ambiguous_target', persona, `Its key is also that of ${others}.`, sharedKeys)
}

/** Pure: it reads nothing, changes nothing, and never picks between candidates. */
export function auditIdentities(input: AuditInput): IdentityAudit {
  const roster = parseOrRefuse(auditInput, input, INVALID_INPUT)
  const allRuntimes = indexRuntimes(joinRuntimes(roster))
  const definitionsOf = groupBy(roster.definitions, ({ persona }) => persona)
  const members = roster.members && new Set(roster.members.map(({ pubkey }) => pubkey))
  const isMember = ({ pubkey }: Runtime): boolean | null => (members && pubkey ? members.has(pubkey) : null)

  const findings: Finding[] = []
  const personas = [...new Set(roster.personas)].map((persona): PersonaIdentity => {
    const definitions = (definitionsOf.get(persona) ?? []).map(({ slug }) => slug).sort()
    const runtimes = allRuntimes.ofPersona(persona)
    const own = [
      ...checkCounts(persona, definitions, runtimes),
      ...runtimes.flatMap((runtime) => [...checkRuntime(persona, runtime, isMember(runtime))]),
      ...checkSharedKeys(persona, runtimes, allRuntimes),
    ]
    findings.push(...own)
    return {
      persona,
      definitions,
      runtimes: runtimes.map((runtime) => ({
        pubkey: runtime.pubkey ?? null,
        name: runtime.name ?? null,
        state: stateOf(runtime),
        isMember: isMember(runtime),
      })),
      pubkey: own.length === 0 ? (runtimes[0]?.pubkey ?? null) : null,
    }
  })
  findings.push(...(roster.mentions ?? []).flatMap((mention) => checkMention(mention, allRuntimes)))

  const notChecked: IdentityAudit['notChecked'] = []
  if (personas.some(({ runtimes }) => runtimes.some(({ state }) => state === 'not_reported')))
    notChecked.push('liveness')
  if (!members) notChecked.push('membership')
  if (!roster.mentions) notChecked.push('mentions')
  return { ok: findings.length === 0, personas, findings, repairPlan: repairPlanOf(findings), notChecked }
}
