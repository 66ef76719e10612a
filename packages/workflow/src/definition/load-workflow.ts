import type { RunJob } from '@waggle/bridge'
import { digestOf } from '@waggle/core/digest'
import type { Database, Transaction } from '@waggle/db'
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

export const builtInWorkflow = (name: string): LoadedWorkflow | undefined => builtIns.get(name)

/** The latest version, unless one is named. */
export async function loadWorkflow(
  tx: Transaction,
  tenantId: string,
  name: string,
  version?: number | null,
): Promise<LoadedWorkflow | null> {
  const builtIn = builtInWorkflow(name)
  if (builtIn) return builtIn
  const row = await tx.workflowVersion.findFirst({
    where: { tenantId, name, version: version ?? undefined },
    orderBy: { version: 'desc' },
    select: { definition: true, version: true, digest: true },
  })
  return row && { ...row, definition: workflowSchema.parse(row.definition) }
}

// Versions never change, so there is nothing to invalidate.
const loaded = new LRUCache<string, LoadedWorkflow, () => Promise<LoadedWorkflow | null>>({
  max: 500,
  ignoreFetchAbort: true,
  fetchMethod: async (_key, _stale, { context: load }) => (await load()) ?? undefined,
})

/** The workflow that the run began with, or else its agent's latest. A burst of runs shares one query and one parse. */
export async function loadWorkflowToRun(
  db: Database,
  { run, agent }: RunJob,
): Promise<LoadedWorkflow | null> {
  const { tenantId, workflow, workflowVersion, latestWorkflowVersion } = run
  const name = workflowVersion === null ? agent.workflow : workflow
  const version = workflowVersion ?? (name === workflow ? latestWorkflowVersion : null)
  const load = (): Promise<LoadedWorkflow | null> => loadWorkflow(db.prisma, tenantId, name, version)
  if (version === null) return load()
  return (await loaded.fetch(`${tenantId}/${name}/${version}`, { context: load })) ?? null
}
