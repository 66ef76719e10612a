import type { Caller } from '@waggle/access'
import { groupBy } from '@waggle/core/collections'
import { Refusal } from '@waggle/core/errors'
import { z } from 'zod'
import { citedIds, loadEvidence } from '../evidence/facts.ts'
import type { ReportRecords } from '../exports/index.ts'
import { receiptsOf } from '../gates/gate.ts'
import { readableProject, readProject } from '../projects/access.ts'
import { type ProjectInput, projectInput } from '../projects/input.ts'
import { reviewChain } from '../review/records.ts'
import { getArtifact, getArtifactInput } from './read.ts'
import { artifactsInUse } from './records.ts'

export const exportArtifactInput = getArtifactInput.extend({
  format: z.enum(['svg', 'csv']).default('svg').describe('A diagram or a table.'),
})
export const exportReportInput = projectInput.extend({
  format: z.enum(['report', 'deck']).default('report').describe('Pages to read, or slides.'),
})

export interface ExportedFile {
  fileName: string
  mediaType: string
  content: string
}

/** The file's name says which revision it is, and whether that is a draft. */
export async function exportArtifact(
  caller: Caller,
  input: z.output<typeof exportArtifactInput>,
): Promise<ExportedFile> {
  const { fictional } = await readableProject(caller, input.projectId)
  const artifact = await getArtifact(caller, input)
  const facts = new Map(artifact.evidence.map((evidence) => [evidence.id, evidence]))
  const { artifactCsv, artifactSvg } = await import('../exports/index.ts')
  const fileName = `${artifact.id}-r${artifact.revision}-${artifact.status}.${input.format}`
  return input.format === 'svg'
    ? { fileName, mediaType: 'image/svg+xml', content: artifactSvg(artifact, facts, { fictional }) }
    : { fileName, mediaType: 'text/csv', content: artifactCsv(artifact, facts, { fictional }) }
}

function reportRecords(caller: Caller, { projectId }: ProjectInput): Promise<ReportRecords> {
  return readProject(caller, projectId, async (tx, project) => {
    const finals = (await artifactsInUse(tx, projectId)).filter(({ status }) => status === 'final')
    if (finals.length === 0)
      throw new Refusal(
        'conflict',
        'A report is made of final artifacts, and there is none. Have one reviewed first.',
      )
    const reviews = groupBy(await reviewChain(tx, projectId), ({ artifactId }) => artifactId)
    const artifacts = finals.map((artifact) => ({
      ...artifact,
      method: artifact.methodId,
      reviews: (reviews.get(artifact.id) ?? []).map((review) => ({
        ...review,
        at: review.createdAt.toISOString(),
      })),
    }))
    const cited = citedIds(
      artifacts.flatMap(({ nodes, reviews }) => [...nodes, ...reviews.flatMap(({ rows }) => rows)]),
    )
    return {
      project,
      artifacts,
      evidence: [...(await loadEvidence(tx, projectId, cited)).values()],
      receipts: (await receiptsOf(tx, projectId)).map((receipt) => ({
        ...receipt,
        approvedAt: receipt.approvedAt.toISOString(),
      })),
    }
  })
}

export async function exportReport(
  caller: Caller,
  input: z.output<typeof exportReportInput>,
): Promise<ExportedFile> {
  const records = await reportRecords(caller, input)
  const { deckHtml, reportHtml } = await import('../exports/index.ts')
  return {
    fileName: `${input.projectId}-${input.format}.html`,
    mediaType: 'text/html',
    content: (input.format === 'deck' ? deckHtml : reportHtml)(records),
  }
}
