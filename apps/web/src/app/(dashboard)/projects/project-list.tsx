'use client'
import { ArrowRight, FolderOpen, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { trpc } from '@/client/api.ts'
import { matches } from '@/client/search.ts'
import { FICTIONAL } from '@/components/design/looks.ts'
import { nextStepsOf } from '@/components/design/next-steps.ts'
import { projectPath } from '@/components/design/paths.ts'
import { PhaseTrack } from '@/components/design/phase-track.tsx'
import type { Project } from '@/components/design/project.ts'
import { ProjectDialog } from '@/components/design/project-dialog.tsx'
import { counted } from '@/components/operations/prose.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { useCan } from '@/components/shell/viewer.tsx'
import { Button } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState, Loaded, NoMatches } from '@/components/ui/empty-state.tsx'
import { SearchField } from '@/components/ui/fields.tsx'
import { Link } from '@/components/ui/link.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { StateBadge } from '@/components/ui/state-badge.tsx'

const SEARCH_FROM = 7

export function ProjectList({ title = 'Projects' }: { title?: string }): ReactNode {
  const query = useLiveQuery(trpc.sd.project_list.queryOptions({}))
  const [search, setSearch] = useState('')
  const [dialog, open] = useDialog()
  const canWrite = useCan('design.write')

  function cards(projects: Project[]): ReactNode {
    if (projects.length === 0) {
      return (
        <Card>
          <EmptyState icon={FolderOpen} title="No projects yet">
            {canWrite
              ? 'Create one, import a week of research, and trace every claim back to who said it.'
              : "A project's lead can add you to it. It then appears here."}
          </EmptyState>
        </Card>
      )
    }
    const shown = projects.filter(({ name, client, service }) => matches(search, name, client, service))
    if (shown.length === 0) return <NoMatches onClear={() => setSearch('')} />
    return (
      <ul aria-label="Projects" className="grid gap-4 md:grid-cols-2 2xl:grid-cols-3">
        {shown.map((project) => (
          <ProjectCard key={project.id} project={project} />
        ))}
      </ul>
    )
  }

  const actions = (
    <>
      {(query.data?.length ?? 0) >= SEARCH_FROM && (
        <SearchField
          label="Find a project"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      {canWrite && (
        <Button
          variant="primary"
          icon={Plus}
          onClick={() => open((close) => <ProjectDialog onClose={close} />)}
        >
          New project
        </Button>
      )}
    </>
  )
  return (
    <>
      <PageHeader title={title} actions={actions}>
        A project keeps the research, what was made of it, and who signed off each phase.
      </PageHeader>
      <Loaded query={query}>{cards}</Loaded>
      {dialog}
    </>
  )
}

function ProjectCard({ project }: { project: Project }): ReactNode {
  const { id, name, client, service, counts } = project
  return (
    <li className="relative flex min-w-0 flex-col gap-4 rounded-lg border bg-surface p-4 shadow-card hover:border-line-strong">
      <div className="flex-1">
        <div className="flex items-start justify-between gap-3">
          <h2 className="text-base font-semibold tracking-tight wrap-anywhere">
            <Link href={projectPath(id)} className="after:absolute after:inset-0">
              {name}
            </Link>
          </h2>
          {project.fictional && <StateBadge look={FICTIONAL} />}
        </div>
        <p className="line-clamp-2 text-muted wrap-anywhere">
          {[client, service].filter(Boolean).join(' · ')}
        </p>
      </div>
      <PhaseTrack phase={project.phase} compact />
      <div className="flex flex-col gap-1 border-t pt-3">
        <p className="flex items-center gap-1.5 font-medium">
          <ArrowRight className="text-accent" /> {nextStepsOf(project)[0]?.title}
        </p>
        <p className="text-xs text-muted">
          {counted(counts.evidence, 'piece')} of evidence · {counts.final} final ·{' '}
          {counted(counts.drafts, 'draft')} · changed <RelativeTime time={project.changedAt} />
        </p>
      </div>
    </li>
  )
}
