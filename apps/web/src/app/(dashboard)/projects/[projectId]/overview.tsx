'use client'
import { useQuery } from '@tanstack/react-query'
import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { ArtifactTable } from '@/components/design/artifact-table.tsx'
import { Meter } from '@/components/design/meter.tsx'
import { nextStepsOf } from '@/components/design/next-steps.ts'
import { projectPath } from '@/components/design/paths.ts'
import { PhaseTrack } from '@/components/design/phase-track.tsx'
import { useProject } from '@/components/design/project.ts'
import { useEvidenceSummary } from '@/components/design/use-evidence-summary.ts'
import { counted } from '@/components/operations/prose.tsx'
import { useCan } from '@/components/shell/viewer.tsx'
import { ButtonLink } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { Loaded } from '@/components/ui/empty-state.tsx'
import { Link } from '@/components/ui/link.tsx'
import { TONES } from '@/components/ui/state-badge.tsx'

const RECENT = 6

export function ProjectOverview(): ReactNode {
  const project = useProject()
  const projectId = project.id
  const artifacts = useQuery(trpc.sd.artifact_list.queryOptions({ projectId }))
  const summary = useEvidenceSummary()
  const { data: status } = useQuery(trpc.sd.orchestration_status.queryOptions({ projectId }))
  const asked = status?.handoffs.filter(({ to, status }) => to === 'lead' && status === 'open').length ?? 0
  const { final, drafts } = project.counts
  const total = (field: 'nodeCount' | 'citedNodes'): number =>
    artifacts.data?.reduce((sum, artifact) => sum + artifact[field], 0) ?? 0
  const about = [project.service, project.client, project.sector].filter(Boolean).join(' · ')
  return (
    <>
      {about && <p className="-mb-1 text-muted wrap-anywhere">{about}</p>}
      <PhaseTrack phase={project.phase} />
      <div className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
        <Card
          title="What is next"
          actions={
            asked > 0 && (
              <ButtonLink size="small" variant="primary" href={projectPath(projectId, 'plans')}>
                {counted(asked, 'handoff')} for the lead
              </ButtonLink>
            )
          }
        >
          <NextSteps isPhaseBegun={artifacts.data?.some(({ phase }) => phase === project.phase) ?? false} />
        </Card>
        <Card title="What it rests on">
          <Loaded query={artifacts.data ? summary : { ...artifacts, data: undefined }}>
            {({ total: evidence, uncited, sources }) => (
              <div className="divide-y">
                <Share
                  label="Nodes that cite evidence"
                  part={total('citedNodes')}
                  whole={total('nodeCount')}
                  path="artifacts"
                />
                <Share
                  label={`Evidence that is cited${evidence > 0 ? `, from ${counted(sources.length, 'source')} in all` : ''}`}
                  part={evidence - uncited}
                  whole={evidence}
                  path="evidence?cited=true"
                />
                <Share label="Artifacts that are final" part={final} whole={final + drafts} path="review" />
              </div>
            )}
          </Loaded>
        </Card>
      </div>
      {final + drafts > 0 && (
        <Card title="Latest artifacts">
          <Loaded query={artifacts}>
            {(rows) => <ArtifactTable rows={rows.slice(0, RECENT)} empty={null} />}
          </Loaded>
        </Card>
      )}
    </>
  )
}

function NextSteps({ isPhaseBegun }: { isPhaseBegun: boolean }): ReactNode {
  const project = useProject()
  const canWrite = useCan('design.write')
  return (
    <ol className="divide-y">
      {nextStepsOf(project)
        .filter(({ path }) => isPhaseBegun || path !== 'gate')
        .map(({ icon: Icon, tone, title, why, path, readerPath = path }) => (
          <li key={title}>
            <Link
              href={projectPath(project.id, canWrite ? path : readerPath)}
              className="flex items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-sunken/60"
            >
              <span className={`grid size-8 shrink-0 place-items-center rounded-md ${TONES[tone]}`}>
                <Icon />
              </span>
              <span className="min-w-0 flex-1">
                <span className="block font-medium">{title}</span>
                <span className="block text-muted">{why}</span>
              </span>
              <ChevronRight className="text-muted" />
            </Link>
          </li>
        ))}
    </ol>
  )
}

function Share({
  label,
  part,
  whole,
  path,
}: {
  label: string
  part: number
  whole: number
  path: string
}): ReactNode {
  return (
    <Link
      href={projectPath(useProject().id, path)}
      className="flex flex-col gap-2 px-4 py-3 -outline-offset-2 hover:bg-sunken/60"
    >
      <span className="flex justify-between gap-3">
        <span className="text-muted">{label}</span>
        <span className="font-medium whitespace-nowrap tabular-nums">
          {whole > 0 ? `${part.toLocaleString('en')} of ${whole.toLocaleString('en')}` : 'None yet'}
        </span>
      </span>
      <Meter part={part} whole={whole} className="w-full" />
    </Link>
  )
}
