import { authorise, type Caller } from '@waggle/access'
import { found } from '@waggle/core/errors'
import { nameSchema } from '@waggle/core/names'
import type { MappingStatus, MappingVersion } from '@waggle/db'
import { z } from 'zod'
import type { MappingDocument } from './document.ts'
import { loadDocument, mappingView } from './view.ts'

export const mappingVersionInput = z.strictObject({ name: nameSchema, version: z.int32().min(1).optional() })

export interface MappingSummary {
  name: string
  app: string
  status: MappingStatus
  version: number
  community: string
  agents: string[]
  channelCount: number
}

export interface MappingDetail {
  name: string
  status: MappingStatus
  currentVersion: number
  /** The version that `document` is. */
  version: number
  document: MappingDocument
  hasIntakeSecret: boolean
  /** The relay's names for its channels, by UUID, as far as they have been read. */
  channelNames: Record<string, string>
  /** Newest first. */
  history: Omit<MappingVersion, 'mappingId' | 'document'>[]
}

export async function listMappings(caller: Caller): Promise<MappingSummary[]> {
  authorise(caller, 'mappings.manage')
  const { prisma } = caller.db
  const mappings = await prisma.mapping.findMany({
    where: { tenantId: caller.tenantId },
    include: { app: true },
    orderBy: [{ status: 'asc' }, { name: 'asc' }],
  })
  return Promise.all(
    mappings.map(async ({ id, name, app, status, version }) => {
      const { community, agents, channels } = (await mappingView(prisma, id, version)).document
      const summary = { name, app: app.name, status, version, community: community.host }
      return { ...summary, agents: agents.map((agent) => agent.name), channelCount: channels.length }
    }),
  )
}

export async function getMapping(
  caller: Caller,
  input: z.output<typeof mappingVersionInput>,
): Promise<MappingDetail> {
  authorise(caller, 'mappings.manage')
  const { prisma } = caller.db
  const row = await prisma.mapping.findUnique({
    where: { tenantId_name: { tenantId: caller.tenantId, name: input.name } },
    include: {
      versions: { omit: { mappingId: true, document: true }, orderBy: { version: 'desc' } },
      channels: { select: { uuid: true, name: true } },
    },
  })
  const {
    id,
    name,
    status,
    version: currentVersion,
    intakeSecretHash,
    channels,
    versions,
  } = found(row, 'mapping')
  const version = input.version ?? currentVersion
  return {
    name,
    status,
    currentVersion,
    version,
    document: await loadDocument(prisma, id, version),
    hasIntakeSecret: intakeSecretHash !== null,
    channelNames: Object.fromEntries(
      channels.flatMap((channel) => (channel.name ? [[channel.uuid, channel.name]] : [])),
    ),
    history: versions,
  }
}
