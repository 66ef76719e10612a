import { found, Refusal } from '@waggle/core/errors'
import { newToken, sha256Hex } from '@waggle/core/ids'
import { nameSchema } from '@waggle/core/names'
import type { ApiKey } from '@waggle/db'
import { z } from 'zod'
import { audit, lockTenant } from '../audit/append.ts'
import { type Actor, authorise, type Caller, can, describeActor, scopeOf } from '../caller.ts'
import { type Deployment, personOf } from './sessions.ts'

const MAX_KEYS_PER_OWNER = 50
/** `lastUsedAt` is this coarse, so that a busy key does not cost a write for each request. */
const LAST_USED_STEP_MS = 60_000

export const createKeyInput = z.strictObject({
  name: nameSchema,
  /** The app to pin the key to. */
  app: nameSchema.optional(),
  /** The agent that it belongs to. Without one it is the caller's own. */
  agent: nameSchema.optional(),
  /** The only project that the agent reaches with it. */
  projectId: nameSchema.optional(),
  /** The only design tools that the agent may call with it, by their `sd_` names. */
  tools: z.array(nameSchema).min(1).max(100).optional(),
})
export const keyInput = z.strictObject({ id: z.uuid() })

export interface KeySummary
  extends Pick<
    ApiKey,
    'id' | 'name' | 'projectId' | 'tools' | 'ending' | 'createdAt' | 'lastUsedAt' | 'revokedAt'
  > {
  /** An e-mail address, or `agent:NAME`. */
  owner: string
  app: string | null
}

function ownUserId({ actor }: Caller): string {
  if (actor.kind === 'person') return actor.userId
  throw new Refusal('forbidden', 'Only a person has keys of their own. Name an agent, or act as a person.')
}

/** An administrator reaches every key of the tenant; anyone else their own, within the app that they are pinned to. */
const reachableKeys = (caller: Caller): { tenantId: string; appId?: string; userId?: string } =>
  can(caller, 'people.manage') ? scopeOf(caller) : { ...scopeOf(caller), userId: ownUserId(caller) }

/** Nobody can make a key for another person: it would let them decide in that person's name. */
export async function createApiKey(
  caller: Caller,
  { name, app, agent, projectId, tools }: z.output<typeof createKeyInput>,
): Promise<{ id: string; token: string }> {
  if (agent) authorise(caller, 'people.manage')
  if ((projectId || tools) && !agent)
    throw new Refusal('invalid', "Only an agent's key is scoped to a project or to tools. Name the agent.")
  const { tenantId } = caller
  const owner = agent ? { agent } : { userId: ownUserId(caller) }
  const token = newToken('wgk')
  return caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, tenantId)
    // A pinned key makes only keys that are pinned as it is.
    const where = { tenantId, name: app, id: caller.appId ?? undefined }
    const pinned = app || caller.appId ? found(await tx.app.findFirst({ where }), 'app') : null
    if (projectId)
      found(await tx.project.findUnique({ where: { id: projectId, tenantId, appId: pinned?.id } }), 'project')
    if ((await tx.apiKey.count({ where: { tenantId, ...owner, revokedAt: null } })) >= MAX_KEYS_PER_OWNER) {
      throw new Refusal('too_many', `An owner can have ${MAX_KEYS_PER_OWNER} keys. Revoke one first.`)
    }
    const { id } = await tx.apiKey.create({
      data: {
        tenantId,
        ...owner,
        name,
        appId: pinned?.id,
        projectId,
        tools,
        tokenHash: sha256Hex(token),
        ending: token.slice(-4),
      },
    })
    const detail = {
      id,
      agent: agent ?? null,
      app: pinned?.name ?? null,
      ...(projectId && { projectId }),
      ...(tools && { tools }),
    }
    await audit(tx, caller, { action: 'key.create', target: name, appId: pinned?.id, detail })
    return { id, token }
  })
}

export async function listApiKeys(caller: Caller): Promise<KeySummary[]> {
  const keys = await caller.db.prisma.apiKey.findMany({
    where: reachableKeys(caller),
    include: { user: true, app: true },
    orderBy: [{ revokedAt: { sort: 'desc', nulls: 'first' } }, { id: 'desc' }],
  })
  return keys.map(
    ({ id, name, projectId, ending, createdAt, lastUsedAt, revokedAt, user, agent, app, tools }) => ({
      id,
      name,
      projectId,
      tools,
      ending,
      createdAt,
      lastUsedAt,
      revokedAt,
      owner: describeActor(user ? personOf(user) : agentOf({ agent, projectId, tools })),
      app: app?.name ?? null,
    }),
  )
}

export async function revokeApiKey(caller: Caller, { id }: z.output<typeof keyInput>): Promise<void> {
  const where = { ...reachableKeys(caller), id }
  await caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, caller.tenantId)
    const key = found(await tx.apiKey.findUnique({ where }), 'key')
    if (key.revokedAt) return
    await tx.apiKey.update({ where: { id }, data: { revokedAt: new Date() } })
    await audit(tx, caller, { action: 'key.revoke', target: key.name, appId: key.appId, detail: { id } })
  })
}

const agentOf = ({ agent, projectId, tools }: Pick<ApiKey, 'agent' | 'projectId' | 'tools'>): Actor => ({
  kind: 'agent',
  name: agent ?? '',
  projectId,
  ...(tools.length > 0 && { tools }),
})

/** A person's key carries the role that they have now. */
export async function callerOfApiKey({ db, settings }: Deployment, token: string): Promise<Caller | null> {
  const key = await db.prisma.apiKey.findUnique({
    where: { tokenHash: sha256Hex(token), revokedAt: null },
    include: { user: true },
  })
  if (!key) return null
  if (Date.now() - (key.lastUsedAt?.getTime() ?? 0) > LAST_USED_STEP_MS) {
    await db.prisma.apiKey.updateMany({ where: { id: key.id }, data: { lastUsedAt: new Date() } })
  }
  const actor = key.user ? personOf(key.user) : agentOf(key)
  return { db, settings, tenantId: key.tenantId, appId: key.appId, actor }
}
