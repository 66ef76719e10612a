import { hostname } from 'node:os'
import type { Caller } from '@waggle/access'
import { isRefusal } from '@waggle/core/errors'
import type { Transaction } from '@waggle/db'
import { readConfiguration } from '../deployment/configuration.ts'

/** The ACP agents that the tenant may use. Null if that cannot be told here, since a runner elsewhere has its own file. */
export async function configuredAcpAgents(
  tx: Transaction,
  { settings, tenantId }: Caller,
): Promise<string[] | null> {
  if (await tx.process.findFirst({ where: { roles: { has: 'runner' }, host: { not: hostname() } } }))
    return null
  const tenant = await tx.tenant.findUniqueOrThrow({ where: { id: tenantId } })
  try {
    const agents = Object.entries(readConfiguration(settings).agents ?? {})
    return agents.filter(([, { tenants }]) => tenants.includes(tenant.name)).map(([name]) => name)
  } catch (error) {
    // A faulty file starts no agent. Its faults can name other tenants' commands, so they are not passed on.
    if (isRefusal(error)) return []
    throw error
  }
}
