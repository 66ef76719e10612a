import { authorise, type Caller, scopeOf } from '@waggle/access'
import { statement } from '@waggle/db'
import { leaseIsFree, missingRoles } from '../processes.ts'
import type { WorkerRole } from '../vocabulary.ts'
import { activeMappingsOf } from './scope.ts'
import type { ChannelName } from './shapes.ts'

/** What a lease's owner said of it, for as long as that process keeps reporting. */
export interface Report {
  state: 'live' | 'catching_up' | 'waiting_for_quota' | 'down' | 'not_reported'
  fault: string | null
  since: Date | null
}

export interface ProcessHealth {
  roles: string[]
  queue: string | null
  state: 'live' | 'not_reported'
  startedAt: Date
  reportedAt: Date
  /** Processes serve every tenant, so only the host is told where they run. */
  host: string | null
  pid: number | null
}

export interface ChannelHealth extends ChannelName, Report {
  mapping: string
  /** False once it has left its mapping, or the mapping has ended. */
  isMapped: boolean
  pausedAt: Date | null
  lastPassAt: Date | null
  /** Events addressed to us whose id or signature did not hold. */
  rejectedEvents: number
}

export interface SignerHealth extends Report {
  id: string
  pubkey: string
  agents: string[]
  /** The latest message that bears this key and that Waggle did not send. */
  foreignEventId: string | null
  foreignSeenAt: Date | null
}

export interface Health {
  rolesNotReported: WorkerRole[]
  processes: ProcessHealth[]
  channels: ChannelHealth[]
  signers: SignerHealth[]
}

/** SQL for the columns of a `Report` on the row `t`. */
export function reportOf(role: 'reader' | 'publisher'): string {
  const ifReported = (column: string): string =>
    `CASE WHEN NOT ${leaseIsFree('t."leaseOwner"')} AND t."${role}State" IS NOT NULL THEN t."${role}${column}" END`
  return `coalesce(${ifReported('State')}, 'not_reported') AS state, ${ifReported('Fault')} AS fault, ${ifReported('StateAt')} AS since`
}

const selectProcesses = statement<[isHost: boolean], ProcessHealth>(`
  SELECT roles, queue, CASE WHEN ${leaseIsFree('p.id')} THEN 'not_reported' ELSE 'live' END AS state, "startedAt", "reportedAt",
    CASE WHEN $1 THEN host END AS host, CASE WHEN $1 THEN pid END AS pid
  FROM "Process" p WHERE roles <> '{}' ORDER BY state, roles, id`)

const selectChannels = statement<[tenantId: string, appId: string | null, id: string | null], ChannelHealth>(`
  SELECT t.id, t.uuid, t.name, m.name AS mapping, t.active AS "isMapped", t."pausedAt", t."lastPassAt", t."rejectedEvents",
    ${reportOf('reader')}
  FROM "Channel" t JOIN "Mapping" m ON m.id = t."mappingId"
  WHERE t."tenantId" = $1 AND ($2::uuid IS NULL OR t."appId" = $2) AND ($3::uuid IS NULL OR t.id = $3)
  ORDER BY t.active DESC, t.name, t.uuid`)

const selectSigners = statement<[tenantId: string, agents: string], SignerHealth>(`
  SELECT t.id, t.pubkey, array_agg(DISTINCT a.name) AS agents, t."foreignEventId", t."foreignSeenAt", ${reportOf('publisher')}
  FROM json_to_recordset($2::json) a(community text, pubkey text, name text) JOIN "Signer" t USING (community, pubkey)
  WHERE t."tenantId" = $1 GROUP BY t.id ORDER BY agents, t.id`)

/** Every channel that was ever mapped, or the one with this id. */
export async function listChannels(caller: Caller, id: string | null = null): Promise<ChannelHealth[]> {
  authorise(caller, 'operations.read')
  const { tenantId, appId = null } = scopeOf(caller)
  return selectChannels(caller.db, tenantId, appId, id)
}

/** A signer belongs to a tenant. An app sees those of its own agents. */
export async function signersOf(caller: Caller): Promise<SignerHealth[]> {
  const agents = (await activeMappingsOf(caller)).flatMap(({ document }) =>
    document.agents.map(({ name, pubkey }) => ({ name, pubkey, community: document.community.host })),
  )
  return selectSigners(caller.db, caller.tenantId, JSON.stringify(agents))
}

export async function getHealth(caller: Caller): Promise<Health> {
  authorise(caller, 'operations.read')
  const [rolesNotReported, processes, channels, signers] = await Promise.all([
    missingRoles(caller.db),
    selectProcesses(caller.db, caller.actor.kind === 'host'),
    listChannels(caller),
    signersOf(caller),
  ])
  return { rolesNotReported, processes, channels: channels.filter(({ isMapped }) => isMapped), signers }
}
