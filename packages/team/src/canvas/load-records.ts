import {
  type CanvasRecords,
  type EvidenceRecord,
  linksIn,
  MAX_EVIDENCE_ROWS,
  type SourceRecord,
  type Statement,
} from '@waggle/canvas'
import { type Project, statement, type Transaction } from '@waggle/db'
import {
  citedIds,
  evidenceRedactor,
  gateOf,
  receiptsOf,
  replayChecks,
  reviewChain,
  WITH_CURRENT_REVISION,
} from '@waggle/design'
import { type ArtifactNode, ofType, valuesOf } from '@waggle/design/practice'
import { publicNames } from './names.ts'
import { rosterOf } from './roster.ts'
import { REGISTERED_KINDS, rowsOf } from './rows.ts'

const MEASURE_TYPES: Record<string, string> = { 'kpi-tree': 'metric', 'measurement-plan': 'measure' }

export interface RenderOptions {
  channel: string
  channelId: string
  fictional?: boolean
  planned?: string[]
}

const selectSources = statement<[projectId: string], SourceRecord>(`
  SELECT source AS name, sum(count)::int AS pieces, array_agg(kind::text) AS kinds
  FROM (SELECT source, kind, count(*), min(seq) FROM "Evidence" WHERE "projectId" = $1 GROUP BY 1, 2) counted
  GROUP BY 1 ORDER BY min(min)`)

const selectEvidence = statement<[projectId: string, ids: string], EvidenceRecord>(`
  SELECT id, source, kind::text FROM (
    (SELECT id, source, kind, seq FROM "Evidence" WHERE "projectId" = $1 ORDER BY seq LIMIT ${MAX_EVIDENCE_ROWS})
    UNION SELECT e.* FROM json_array_elements_text($2::json) wanted(id),
      LATERAL (SELECT id, source, kind, seq FROM "Evidence" WHERE id = wanted.id AND "projectId" = $1 LIMIT 1) e
  ) needed ORDER BY seq`)

const selectArtifacts = statement<
  [projectId: string],
  Omit<CanvasRecords['artifacts'][number], 'evidenceIds'>
>(`
  SELECT a.id, kind, title, a.revision, status, "reviewState", flagged, author AS owner, "nodeCount", "citedNodes"
  FROM ${WITH_CURRENT_REVISION} WHERE a."projectId" = $1`)

const fieldsOf = ({ fields }: ArtifactNode, ...names: string[]): string =>
  names.flatMap((name) => valuesOf(fields[name])).join(' ')

function concernsIn({ label, fields }: ArtifactNode): { type: string; label: string }[] {
  if (fields.type === 'assumption') return [{ type: 'assumption', label }]
  if (fields.risk === 'fail-point') return [{ type: 'risk (fail point)', label }]
  return valuesOf(fields.riskiestAssumption).map((text) => ({ type: 'assumption', label: text }))
}

/** Call it in a transaction that sees one moment. `toVerify` is a Canvas whose links are to be resolved. */
export async function loadRecords(
  tx: Transaction,
  project: Project,
  options: RenderOptions,
  toVerify = '',
): Promise<CanvasRecords> {
  const { id: projectId, name, client, service, phase, fictional } = project
  const where = { projectId }
  const replay = await replayChecks(tx, projectId)
  const inUse = replay.artifacts
  const reviews = await reviewChain(tx, projectId)
  const handoffs = await tx.handoff.findMany({ where, orderBy: { id: 'asc' } })
  const { planned, observed } = await rowsOf(tx, projectId)
  const citedBy = new Map(inUse.map(({ id, nodes }) => [id, citedIds(nodes)]))
  const handedOver = handoffs.flatMap(({ evidenceIds }) => evidenceIds)
  const linked = linksIn(toVerify).flatMap((link) => /^evidence:([0-9a-f]{64})$/.exec(link)?.[1] ?? [])
  const needed = [...replay.evidence.keys(), ...handedOver, ...linked]
  // A relay keeps every revision, so words that reach the Canvas could never be withdrawn.
  const redact = await evidenceRedactor(tx, projectId, replay.evidence, [
    ...citedIds(reviews.flatMap(({ rows }) => rows)),
    ...handedOver,
  ])
  const nameOf = await publicNames(tx, project.tenantId)
  const statementOf = (artifactId: string, node: ArtifactNode): Statement => ({
    artifactId,
    text: redact(node.label),
    owner: redact(fieldsOf(node, 'owner')) || null,
  })

  return {
    project: {
      id: projectId,
      name,
      client,
      service,
      phase,
      fictional: fictional || Boolean(options.fictional),
    },
    channel: { id: options.channelId, name: options.channel },
    gate: gateOf(project, replay),
    receipts: (await receiptsOf(tx, projectId)).map((receipt) => ({
      ...receipt,
      id: receipt.receiptId,
      decidedBy: nameOf(receipt.approvedBy),
      decidedAt: receipt.approvedAt.toISOString(),
      rationale: redact(receipt.rationale),
    })),
    roster: (await rosterOf(tx, projectId, options.channelId)).map((each) => ({
      ...each,
      name: nameOf(each.name),
    })),
    sources: await selectSources(tx, projectId),
    evidence: await selectEvidence(tx, projectId, JSON.stringify(needed)),
    withdrawnEvidence: (await tx.erasedEvidence.findMany({ where })).map(({ id }) => id),
    artifacts: (await selectArtifacts(tx, projectId)).map((artifact) => ({
      ...artifact,
      owner: nameOf(artifact.owner),
      title: redact(artifact.title),
      evidenceIds: citedBy.get(artifact.id) ?? [],
    })),
    reviews: reviews.map(({ rows, ...review }) => ({
      ...review,
      reviewer: nameOf(review.reviewer),
      defects: rows.flatMap(({ type, finding, fix = '' }) =>
        type === 'defect' ? { finding: redact(finding), fix: redact(fix) } : [],
      ),
    })),
    handoffs: handoffs.map((handoff) => ({
      ...handoff,
      from: nameOf(handoff.from),
      to: nameOf(handoff.to),
      summary: redact(handoff.summary),
    })),
    unsupportedDispatches: await tx.dispatch.findMany({
      where: { plan: where, status: 'unsupported' },
      orderBy: [{ planId: 'asc' }, { createdAt: 'asc' }, { stepId: 'asc' }, { host: 'asc' }],
    }),
    concerns: inUse.flatMap(({ id, nodes }) =>
      nodes.flatMap((node) =>
        concernsIn(node).map(({ type, label }) => ({ ...statementOf(id, { ...node, label }), type })),
      ),
    ),
    measures: inUse.flatMap(({ id, kind, nodes }) =>
      ofType(nodes, MEASURE_TYPES[kind] ?? '').map((node) => ({
        ...statementOf(id, node),
        target: 'target' in node.fields ? redact(fieldsOf(node, 'target', 'unit')) : null,
      })),
    ),
    registeredKinds: REGISTERED_KINDS,
    plannedKinds: [...planned, ...(options.planned ?? [])],
    observed: observed.map((row) => ({ ...row, text: redact(row.text), notedBy: nameOf(row.notedBy) })),
  }
}
