import type { ActionStop, ClaimedRun } from '@waggle/bridge'
import { digestOf } from '@waggle/core/digest'
import type { Database, Transaction } from '@waggle/db'
import { prepared } from '@waggle/db/prepared'
import { LRUCache } from 'lru-cache'
import { type ConnectorAction, type Manifest, manifestSchema } from '../connectors/manifest.ts'
import { effectivePolicy, type Policy } from '../connectors/policy.ts'
import { builtInWorkflow } from '../definition/load-workflow.ts'
import { CIRCUMSTANCES, type Circumstances, scopeDigest } from './circumstances.ts'

/** Everything besides its approver and its arguments that an action was asked under. */
export type Binding = {
  workflow: string
  mappingVersion: number
  scope: string
  grant: string | null
  policy: string
  action: string
  schema: string
  manifest: string
}

export interface Authority extends Circumstances {
  manifest: Manifest
  name: string
  action: ConnectorAction
  policy: Policy
  sealedCredential: string | null
  binding: Binding
}

interface AuthorityRow extends Circumstances {
  manifestText: string
  manifestDigest: string
  workflowDigest: string | null
  grant: string | null
  storedPolicy: Policy | null
  sealedCredential: string | null
}

const selectAuthority = prepared<
  [runId: string, workflow: string, connector: string, action: string],
  AuthorityRow
>(`
  SELECT ${CIRCUMSTANCES}, v.manifest::text AS "manifestText", v.digest AS "manifestDigest",
    (SELECT digest FROM "WorkflowVersion" WHERE "tenantId" = r."tenantId" AND name = $2 ORDER BY version DESC LIMIT 1) AS "workflowDigest",
    (SELECT id::text FROM "ConnectorGrant" WHERE "appId" = r."appId" AND connector = $3) AS grant,
    (SELECT to_json(p) FROM "ActionPolicy" p WHERE "appId" = r."appId" AND connector = $3 AND action = $4) AS "storedPolicy",
    (SELECT sealed FROM "Credential" WHERE "tenantId" = r."tenantId" AND provider = 'connector' AND name = $3) AS "sealedCredential"
  FROM "Run" r,
    LATERAL (SELECT manifest, digest FROM "ConnectorVersion" WHERE "tenantId" = r."tenantId" AND name = $3 ORDER BY version DESC LIMIT 1) v
  WHERE r.id = $1::uuid`)

const manifests = new LRUCache<string, Manifest>({
  max: 100,
  memoMethod: (text) => manifestSchema.parse(JSON.parse(text)),
})

/** The authority for an action as it stands now. Null if the connector has no such action. */
export async function loadAuthority(
  on: Database | Transaction,
  run: ClaimedRun,
  workflow: string,
  { connector, action: name }: { connector: string; action: string },
): Promise<Authority | null> {
  const [row] = await selectAuthority(on, run.id, workflow, connector, name)
  if (!row) return null
  const { manifestText, manifestDigest, workflowDigest, grant, storedPolicy, ...current } = row
  const manifest = manifests.memo(manifestText)
  const action = Object.hasOwn(manifest.actions, name) ? manifest.actions[name] : undefined
  if (!action) return null

  const policy = effectivePolicy(action.access, storedPolicy)
  const { arguments: schema, ...behaviour } = action
  return {
    ...current,
    name,
    action,
    policy,
    manifest,
    binding: {
      workflow: builtInWorkflow(workflow)?.digest ?? workflowDigest ?? '',
      mappingVersion: current.mappingVersion,
      scope: scopeDigest(current),
      grant,
      policy: digestOf(policy),
      action: digestOf(behaviour),
      schema: digestOf(schema),
      manifest: manifestDigest,
    },
  }
}

export interface Recheck {
  asked: Binding
  now: Binding | undefined
  /** False if whoever approved it could no longer do so. */
  isDeciderEntitled: boolean
  areArgumentsIntact: boolean
}

/** The ten checks before dispatch. A narrower change comes before the wider one that it implies. */
export function firstChange({
  asked,
  now,
  isDeciderEntitled,
  areArgumentsIntact,
}: Recheck): ActionStop | null {
  if (!now) return 'action_changed'
  const checks: [ActionStop, boolean][] = [
    ['workflow_changed', asked.workflow === now.workflow],
    ['mapping_changed', asked.mappingVersion === now.mappingVersion],
    ['decider_changed', isDeciderEntitled],
    ['scope_changed', asked.scope === now.scope],
    ['grant_changed', asked.grant === now.grant],
    ['action_changed', asked.action === now.action],
    ['schema_changed', asked.schema === now.schema],
    ['manifest_changed', asked.manifest === now.manifest],
    ['policy_changed', asked.policy === now.policy],
    ['arguments_changed', areArgumentsIntact],
  ]
  return checks.find(([, holds]) => !holds)?.[0] ?? null
}
