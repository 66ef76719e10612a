import { type Caller, scopeOf } from '@waggle/access'
import { type ClaimedEvent, Kind, placementTags } from '@waggle/buzz'
import { chunk } from '@waggle/core/collections'
import { found } from '@waggle/core/errors'
import { mayConcernUs, sortArrivals } from '../admission/addressing.ts'
import { loadChannels } from '../admission/channel-state.ts'
import { communityOf } from '../mappings/document.ts'
import type { Sighting } from '../relay-requests/questions.ts'
import { restoreHold } from '../restore/status.ts'
import { ASKING_AT_ONCE, askAsAgent } from './ask-as-agent.ts'
import { checksUpTo, type Diagnosis, diagnosisOf, type Step, type Stop } from './diagnosis.ts'
import { explainFinding, explainReader } from './findings.ts'
import { listChannels } from './health.ts'
import { activeMappingsOf } from './scope.ts'
import { type ExplainedReason, explainReason } from './terms.ts'

const STEPS: Step[] = ['found', 'genuine', 'channel', 'addressed', 'fresh', 'read']

type Located = Sighting & { community: string }

const failed = (step: Step, cause: ExplainedReason): Stop => ({ step, status: 'failed', cause })

/** Each agent sees only its own channels, so a message is missing only if all of them could be asked. */
async function locate(caller: Caller, eventId: string): Promise<Located | Stop> {
  const addresses = (await activeMappingsOf(caller)).flatMap(({ document: { agents, community } }) =>
    agents.map(({ credential }) => ({ credential, relay: community.relay })),
  )
  const distinct = new Map(addresses.map((address) => [`${address.relay} ${address.credential}`, address]))
  let obstacle = distinct.size === 0 ? explainFinding('no_mapping') : null
  for (const some of chunk([...distinct.values()], ASKING_AT_ONCE)) {
    const asking = some.map(async (address) => ({
      ...address,
      ...(await askAsAgent(caller, address, { kind: 'locate', eventId })),
    }))
    for (const { relay, answer, cause } of await Promise.all(asking)) {
      if (answer?.sighting) return { ...answer.sighting, community: communityOf(relay) }
      obstacle ??= cause
    }
  }
  return obstacle
    ? { step: 'found', status: 'not_run', cause: obstacle }
    : failed('found', explainFinding('not_on_relay'))
}

/** As much of the event as intake looks at to tell whom it addresses. */
function outlineOf(
  id: string,
  uuid: string,
  { kind, author, stamp, mentionedKeys, parentId }: Sighting,
): ClaimedEvent {
  const placement = placementTags(uuid, parentId ? { root: parentId, parent: parentId } : null)
  const tags = [...placement, ...mentionedKeys.map((key) => ['p', key])]
  return { id, kind, pubkey: author, created_at: stamp, tags, content: '', sig: '' }
}

async function stopOf(caller: Caller, eventId: string, sighting: Located): Promise<Stop> {
  if (!sighting.isGenuine) return failed('genuine', explainFinding('forged'))
  const { db } = caller
  const { community, channelUuid: uuid } = sighting
  const row = uuid
    ? await db.prisma.channel.findFirst({
        where: { ...scopeOf(caller), community, uuid },
        select: { id: true, forgottenUntil: true, mapping: { select: { status: true } } },
        orderBy: [{ active: 'desc' }, { id: 'desc' }],
      })
    : null
  const [channel] = row ? await loadChannels(db, [row.id]) : []
  if (!channel) {
    const status = row?.mapping.status ?? 'active'
    return failed('channel', explainReason(status === 'active' ? 'channel_unmapped' : `mapping_${status}`))
  }

  const arrival = { channel, event: outlineOf(eventId, channel.uuid, sighting), source: 'catch_up' as const }
  const [addressed] = (await sortArrivals(db, [arrival].filter(mayConcernUs))).addressed
  if (!addressed) return failed('addressed', explainFinding('not_addressed'))
  if (addressed.agents.length === 0) return failed('addressed', explainReason('agent_unmapped'))
  if (addressed.agents.every(({ pubkey }) => sighting.stamp < (channel.mappedAt[pubkey] ?? 0)))
    return failed('fresh', explainReason('before_mapping'))
  if (sighting.kind === Kind.edit) return failed('fresh', explainReason('edit_unsupported'))

  if (sighting.stamp <= (row?.forgottenUntil ?? 0)) return failed('read', explainFinding('denial_erased'))
  const hold = await restoreHold(caller)
  if (hold) return { step: 'read', status: 'waiting', cause: hold }

  const [reader] = await listChannels(caller, channel.id)
  return {
    step: 'read',
    status: 'waiting',
    cause: explainReader(found(reader, 'channel')) ?? explainFinding('not_read_yet'),
  }
}

/** Waggle keeps no record of what was not addressed to it, so this asks the relay. */
export async function diagnoseUnstored(caller: Caller, eventId: string): Promise<Diagnosis> {
  const located = await locate(caller, eventId)
  return diagnosisOf(checksUpTo(STEPS, 'step' in located ? located : await stopOf(caller, eventId, located)))
}
