'use client'
import { useQueryClient } from '@tanstack/react-query'
import { useParams, useSelectedLayoutSegment } from 'next/navigation'
import { type ReactNode, useEffect, useRef } from 'react'
import { trpc } from '@/client/api.ts'
import { ReportDownloads } from '@/components/design/downloads.tsx'
import { FICTIONAL, PHASE_LOOKS } from '@/components/design/looks.ts'
import { projectPath } from '@/components/design/paths.ts'
import { type Project, ProjectContext } from '@/components/design/project.ts'
import { PROJECT_TABS } from '@/components/design/project-tabs.ts'
import { Detail } from '@/components/operations/detail.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { useViewer } from '@/components/shell/viewer.tsx'
import { Link } from '@/components/ui/link.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { Badge, StateBadge } from '@/components/ui/state-badge.tsx'
import { TAB, TAB_BAR } from '@/components/ui/tabs.tsx'

function useRefreshOnChange(version: number | undefined): void {
  const queryClient = useQueryClient()
  const seen = useRef(version)
  useEffect(() => {
    if (seen.current !== undefined && seen.current !== version)
      queryClient.invalidateQueries(trpc.sd.pathFilter())
    seen.current = version
  }, [version, queryClient])
}

export function ProjectFrame({ children }: { children: ReactNode }): ReactNode {
  const { projectId } = useParams<{ projectId: string }>()
  const query = useLiveQuery(trpc.sd.project_open.queryOptions({ projectId }))
  useRefreshOnChange(query.data?.version)
  return (
    <Detail query={query}>
      {(project) => (
        <ProjectContext value={project}>
          <div className="flex flex-col gap-2">
            <PageHeader
              title={project.name}
              badge={
                <>
                  <Badge tone="accent">{PHASE_LOOKS[project.phase].label} phase</Badge>
                  {project.fictional && <StateBadge look={FICTIONAL} />}
                </>
              }
              actions={project.counts.final > 0 && <ReportDownloads projectId={projectId} />}
            />
            <ProjectTabs project={project} />
          </div>
          {children}
        </ProjectContext>
      )}
    </Detail>
  )
}

function ProjectTabs({ project }: { project: Project }): ReactNode {
  const here = useSelectedLayoutSegment() ?? ''
  const { permissions } = useViewer()
  const bar = useRef<HTMLElement>(null)
  useEffect(() => {
    bar.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest', inline: 'center' })
  }, [])
  return (
    <nav ref={bar} aria-label="Project" className={`${TAB_BAR} max-sm:mask-r-from-85% max-sm:pr-10`}>
      {PROJECT_TABS.filter(({ permission }) => !permission || permissions.includes(permission)).map((tab) => {
        const count = tab.count?.(project) ?? 0
        return (
          <Link
            key={tab.segment}
            href={projectPath(project.id, tab.segment)}
            aria-current={tab.segment === here || tab.also?.includes(here)}
            className={TAB}
          >
            {tab.label} {count > 0 && <Badge tone={tab.tone}>{count.toLocaleString('en')}</Badge>}
          </Link>
        )
      })}
    </nav>
  )
}
