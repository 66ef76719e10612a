import { addArtifacts, ROWS_PER_ARTIFACT } from './artifacts.ts'
import { surveyAnswers, surveyFile } from './corpus.ts'
import type { Product } from './product.ts'

export interface Survey {
  projectId: string
  evidenceId: string
}

/** A new project with that many answers, and a reviewed artifact for each hundred. */
export async function addSurvey({ api, host }: Product, rows: number): Promise<Survey> {
  const { id: projectId } = await api.sd.project_create.mutate({ name: 'Survey', fictional: true })
  await api.sd.evidence_import.mutate({ projectId, source: 'survey', file: surveyFile(surveyAnswers(rows)) })
  await addArtifacts(host, projectId, rows / ROWS_PER_ARTIFACT)
  await host.db.pool.query(
    'VACUUM ANALYZE "Evidence", "Origin", "Artifact", "Revision", "Review", "Citation"',
  )
  // The piece that most artifacts cite has the longest page.
  const [mostCited] = await host.db.prisma.citation.groupBy({
    by: 'evidenceId',
    where: { projectId },
    orderBy: { _count: { evidenceId: 'desc' } },
    take: 1,
  })
  return { projectId, evidenceId: mostCited?.evidenceId as string }
}
