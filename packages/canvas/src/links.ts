import { assertNoProblems, type FieldProblem } from '@waggle/core/errors'
import type { CanvasRecords } from './records.ts'

/** Every link that resolves, as `type:id`. */
export function resolvableLinks({
  project,
  evidence,
  artifacts,
  receipts,
  handoffs,
}: CanvasRecords): Set<string> {
  const byType = { project: [project], evidence, artifact: artifacts, receipt: receipts, handoff: handoffs }
  return new Set(
    Object.entries(byType).flatMap(([type, records]) => records.map(({ id }) => `${type}:${id}`)),
  )
}

function* problemsIn(records: CanvasRecords): Generator<FieldProblem> {
  const { artifacts, handoffs, reviews, concerns, measures, gate, registeredKinds } = records
  const unresolved = new Set([...artifacts, ...handoffs].flatMap(({ evidenceIds }) => evidenceIds))
  for (const { id } of records.evidence) unresolved.delete(id)
  for (const id of records.withdrawnEvidence) unresolved.delete(id)
  const artifactIds = new Set(artifacts.map(({ id }) => id))

  for (const [field, citing] of Object.entries({ artifacts, handoffs }))
    for (const { id, evidenceIds: cited } of citing)
      for (const missing of cited.filter((each) => unresolved.has(each)))
        yield { field, message: `${id} cites evidence ${missing}, which this project does not hold` }

  const handedOver = handoffs.flatMap((handoff) => handoff.artifactIds.map((artifactId) => ({ artifactId })))
  const naming = { reviews, concerns, measures, gate: gate.blockers, handoffs: handedOver }
  for (const [field, rows] of Object.entries(naming))
    for (const { artifactId } of rows)
      if (artifactId !== null && !artifactIds.has(artifactId))
        yield { field, message: `artifact ${artifactId} is named, but this project does not hold it` }

  for (const kind of records.plannedKinds.filter((each) => !registeredKinds.includes(each)))
    yield { field: 'planned', message: `${kind} is not a registered kind` }
}

export function assertRenderable(records: CanvasRecords): void {
  assertNoProblems('The Canvas was not rendered.', [...problemsIn(records)])
}
