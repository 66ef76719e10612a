import type { Worker } from '@waggle/bridge'
import { LRUCache } from 'lru-cache'

/** A tenant is never renamed. */
const names = new LRUCache<string, string, Worker['db']>({
  max: 1000,
  fetchMethod: async (id, _stale, { context: db }) =>
    (await db.prisma.tenant.findUniqueOrThrow({ where: { id } })).name,
})

/** The name by which the deployment's configuration knows a tenant. */
export const tenantNameOf = (db: Worker['db'], tenantId: string): Promise<string> =>
  names.forceFetch(tenantId, { context: db })
