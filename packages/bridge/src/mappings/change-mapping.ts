import { audit, authorise, type Caller, lockTenant, revokeSigners, SIGNER_PROVIDER } from '@waggle/access'
import { found, Refusal } from '@waggle/core/errors'
import { newToken, sha256Hex } from '@waggle/core/ids'
import { nameSchema, reasonSchema } from '@waggle/core/names'
import type { Mapping, MappingChange, Transaction } from '@waggle/db'
import { z } from 'zod'
import { addVersion, type MappingReceipt } from './add-version.ts'
import { type AgentCheck, assertNotRevoked, checkAgainstStore } from './check-mapping.ts'
import type { MappingDocument } from './document.ts'
import { describeOpenApprovals, type OpenApprovals } from './open-approvals.ts'
import { parseMapping } from './parse-mapping.ts'
import { loadDocument } from './view.ts'

/** The mapping itself, or its text as YAML or JSON. */
export const mappingSourceInput = z.strictObject({ source: z.unknown() })
export const applyMappingInput = mappingSourceInput.extend({
  /** The version that the edit started from, or 0 for a new mapping. */
  basedOn: z.int().min(0),
  reason: reasonSchema.optional(),
})
export const mappingActionInput = z.strictObject({ name: nameSchema, reason: reasonSchema })
export const rotateSignerInput = mappingActionInput.extend({ agent: nameSchema, credential: nameSchema })

type MappingAction = z.output<typeof mappingActionInput>

export interface Current {
  mapping: Mapping
  document: MappingDocument
}

export interface MappingPreview {
  document: MappingDocument
  /** What to pass as `basedOn`. */
  currentVersion: number
  /** The pending approvals that saving it would cancel. */
  cancels: OpenApprovals
}

function withMapping<Result>(
  caller: Caller,
  name: string,
  action: (tx: Transaction, current: Current | null) => Promise<Result>,
): Promise<Result> {
  authorise(caller, 'mappings.manage')
  const { tenantId } = caller
  return caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, tenantId)
    const mapping = await tx.mapping.findUnique({ where: { tenantId_name: { tenantId, name } } })
    assertNotRevoked(mapping)
    return action(tx, mapping && { mapping, document: await loadDocument(tx, mapping.id, mapping.version) })
  })
}

/** Makes every check that `applyMapping` would, and changes nothing. */
export async function previewMapping(
  caller: Caller,
  source: unknown,
  checkAgents: AgentCheck,
): Promise<MappingPreview> {
  authorise(caller, 'mappings.manage')
  const document = parseMapping(source)
  return withMapping(caller, document.name, async (tx, current) => {
    await checkAgainstStore(tx, caller, document, current?.mapping ?? null, checkAgents)
    const cancels = await describeOpenApprovals(tx, caller.tenantId, current?.mapping.id)
    return { document, currentVersion: current?.mapping.version ?? 0, cancels }
  })
}

export async function applyMapping(
  caller: Caller,
  { source, basedOn, reason }: z.output<typeof applyMappingInput>,
  checkAgents: AgentCheck,
): Promise<MappingReceipt> {
  authorise(caller, 'mappings.manage')
  const document = parseMapping(source)
  return withMapping(caller, document.name, async (tx, current) => {
    const version = current?.mapping.version ?? 0
    if (version !== basedOn) {
      throw new Refusal(
        'conflict',
        `The mapping is at version ${version}, not ${basedOn}. Load it again and redo the edit.`,
      )
    }
    const appId = await checkAgainstStore(tx, caller, document, current?.mapping ?? null, checkAgents)
    const change = describeChange(current, document)
    return addVersion(tx, caller, { appId, document, change, reason })
  })
}

function describeChange(current: Current | null, next: MappingDocument): MappingChange {
  if (!current) return 'created'
  if (current.mapping.status === 'disconnected') return 'reconnected'
  const isRotation = next.agents.some(({ name, pubkey }) =>
    current.document.agents.some((before) => before.name === name && before.pubkey !== pubkey),
  )
  return isRotation ? 'signer_rotated' : 'updated'
}

export async function rotateSigner(
  caller: Caller,
  { name, agent, credential, reason }: z.output<typeof rotateSignerInput>,
  checkAgents: AgentCheck,
): Promise<MappingReceipt> {
  const edit = await withMapping(caller, name, async (tx, current) => {
    const { mapping, document } = found(current, 'mapping')
    assertStatus(mapping, 'active')
    const before = found(
      document.agents.find((candidate) => candidate.name === agent),
      'agent',
    )
    if (before.credential === credential) throw new Refusal('conflict', 'The agent already has that signer.')
    const signer = await tx.credential.findFirst({
      where: { tenantId: caller.tenantId, provider: SIGNER_PROVIDER, name: credential },
    })
    const after = { ...before, credential, pubkey: found(signer, 'signer').pubkey }
    const agents = document.agents.map((candidate) => (candidate === before ? after : candidate))
    return { source: { ...document, agents }, basedOn: mapping.version, reason }
  })
  return applyMapping(caller, edit, checkAgents)
}

export async function reconnectMapping(
  caller: Caller,
  { name, reason }: MappingAction,
  checkAgents: AgentCheck,
): Promise<MappingReceipt> {
  const edit = await withMapping(caller, name, async (_tx, current) => {
    const { mapping, document } = found(current, 'mapping')
    assertStatus(mapping, 'disconnected')
    return { source: document, basedOn: mapping.version, reason }
  })
  return applyMapping(caller, edit, checkAgents)
}

/** Stops reading and publishing, and frees the channels. Mentions sent meanwhile are never answered. */
export async function disconnectMapping(
  caller: Caller,
  { name, reason }: MappingAction,
): Promise<MappingReceipt> {
  return withMapping(caller, name, async (tx, current) => {
    const { mapping, document } = found(current, 'mapping')
    assertStatus(mapping, 'active')
    return addVersion(tx, caller, { appId: mapping.appId, document, change: 'disconnected', reason })
  })
}

/** Final: also erases each agent's key that no other mapping, active or disconnected, still uses. */
export async function revokeMapping(
  caller: Caller,
  { name, reason }: MappingAction,
): Promise<MappingReceipt> {
  return withMapping(caller, name, async (tx, current) => {
    const { mapping, document } = found(current, 'mapping')
    const shared = await tx.$queryRaw<{ pubkey: string }[]>`
      SELECT jsonb_array_elements(v.document->'agents')->>'pubkey' AS pubkey
      FROM "Mapping" m JOIN "MappingVersion" v ON v."mappingId" = m.id AND v.version = m.version
      WHERE m."tenantId" = ${caller.tenantId}::uuid AND m.status <> 'revoked' AND m.id <> ${mapping.id}::uuid`
    const own = document.agents
      .map(({ pubkey }) => pubkey)
      .filter((key) => !shared.some(({ pubkey }) => pubkey === key))
    await revokeSigners(tx, caller, own, reason)
    return addVersion(tx, caller, { appId: mapping.appId, document, change: 'revoked', reason })
  })
}

/** Turns the HTTP intake on with a new secret, which is shown only now, or turns it off. */
export async function setIntakeSecret(
  caller: Caller,
  name: string,
  isOn: boolean,
): Promise<{ secret: string | null }> {
  return withMapping(caller, name, async (tx, current) => {
    const { id, appId } = found(current, 'mapping').mapping
    const secret = isOn ? newToken('wgh') : null
    await tx.mapping.update({ where: { id }, data: { intakeSecretHash: secret && sha256Hex(secret) } })
    await audit(tx, caller, {
      action: isOn ? 'intake_secret.rotate' : 'intake_secret.remove',
      target: name,
      appId,
    })
    return { secret }
  })
}

function assertStatus(mapping: Mapping, wanted: Mapping['status']): void {
  if (mapping.status !== wanted) throw new Refusal('conflict', `The mapping is ${mapping.status}.`)
}
