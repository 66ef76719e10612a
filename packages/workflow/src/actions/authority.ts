import type { ActionStop, ClaimedRun } from '@waggle/bridge'
import { digestOf } from '@waggle/core/digest'
import type { Transaction } from '@waggle/db'
import { loadConnector } from '../connectors/load-connector.ts'
import type { ConnectorAction, Manifest } from '../connectors/manifest.ts'
import { effectivePolicy, type Policy } from '../connectors/policy.ts'
import { loadWorkflow } from '../definition/load-workflow.ts'
import { type Circumstances, circumstancesOf, scopeDigest } from './circumstances.ts'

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

/** The authority for an action as it stands now. Null if the connector has no such action. */
export async function loadAuthority(
  tx: Transaction,
  run: ClaimedRun,
  workflow: string,
  connector: string,
  name: string,
): Promise<Authority | null> {
  const { tenantId, appId } = run
  const loaded = await loadConnector(tx, tenantId, connector)
  const action =
    loaded && Object.hasOwn(loaded.manifest.actions, name) ? loaded.manifest.actions[name] : undefined
  if (!loaded || !action) return null

  const circumstances = await circumstancesOf(tx, run)
  const grant = await tx.connectorGrant.findUnique({ where: { appId_connector: { appId, connector } } })
  const stored = await tx.actionPolicy.findUnique({
    where: { appId_connector_action: { appId, connector, action: name } },
  })
  const credential = await tx.credential.findFirst({
    where: { tenantId, provider: 'connector', name: connector },
  })
  const policy = effectivePolicy(action.access, stored)
  const { arguments: schema, ...behaviour } = action
  return {
    ...circumstances,
    name,
    action,
    policy,
    manifest: loaded.manifest,
    sealedCredential: credential?.sealed ?? null,
    binding: {
      workflow: (await loadWorkflow(tx, tenantId, workflow))?.digest ?? '',
      mappingVersion: circumstances.mappingVersion,
      scope: scopeDigest(circumstances),
      grant: grant?.id ?? null,
      policy: digestOf(policy),
      action: digestOf(behaviour),
      schema: digestOf(schema),
      manifest: loaded.digest,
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
