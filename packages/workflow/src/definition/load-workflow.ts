import { digestOf } from '@waggle/core/digest'
import type { Database, Transaction } from '@waggle/db'
import { batched } from '@waggle/db/batched'
import { prepared } from '@waggle/db/prepared'
import { LRUCache } from 'lru-cache'
import { BUILT_INS } from './built-ins.ts'
import { type Workflow, workflowSchema } from './schema.ts'

export interface LoadedWorkflow {
  definition: Workflow
  version: number
  digest: string
}

const builtIns = new Map(
  BUILT_INS.map((definition) => [definition.name, { definition, version: 0, digest: digestOf(definition) }]),
)

/** The latest version, unless one is named. */
export async function loadWorkflow(
  tx: Transaction,
  tenantId: string,
  name: string,
  version?: number | null,
): Promise<LoadedWorkflow | null> {
  const builtIn = builtIns.get(name)
  if (builtIn) return builtIn
  const row = await tx.workflowVersion.findFirst({
    where: { tenantId, name, version: version ?? undefined },
    orderBy: { version: 'desc' },
    select: { definition: true, version: true, digest: true },
  })
  return row && { ...row, definition: workflowSchema.parse(row.definition) }
}

const selectVersions = prepared<[wanted: string], { version: number | null }>(`
  SELECT (SELECT max(version) FROM "WorkflowVersion" WHERE "tenantId" = w."tenantId" AND name = w.name) AS version
  FROM ROWS FROM (json_to_recordset($1::json) AS ("tenantId" uuid, name text)) WITH ORDINALITY w ORDER BY ordinality`)

const latestVersion = batched((db, wanted: readonly { tenantId: string; name: string }[]) =>
  selectVersions(db, JSON.stringify(wanted)),
)

// Versions never change, so there is nothing to invalidate.
const loaded = new LRUCache<string, LoadedWorkflow, () => Promise<LoadedWorkflow | null>>({
  max: 500,
  ignoreFetchAbort: true,
  fetchMethod: async (_key, _stale, { context: load }) => (await load()) ?? undefined,
})

/** As `loadWorkflow`, but a burst of runs shares one query and one parse. */
export async function loadWorkflowToRun(
  db: Database,
  tenantId: string,
  name: string,
  begunAs: number | null,
): Promise<LoadedWorkflow | undefined> {
  const builtIn = builtIns.get(name)
  if (builtIn) return builtIn
  const version = begunAs ?? (await latestVersion(db, { tenantId, name })).version
  if (version === null) return undefined
  return loaded.fetch(`${tenantId}/${name}/${version}`, {
    context: () => loadWorkflow(db.prisma, tenantId, name, version),
  })
}
