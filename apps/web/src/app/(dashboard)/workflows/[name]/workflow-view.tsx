'use client'
import { Hexagon } from 'lucide-react'
import { useParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { Detail } from '@/components/operations/detail.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { ButtonLink } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { CopyBlock } from '@/components/ui/copy.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { Badge } from '@/components/ui/state-badge.tsx'
import { Graph } from '@/components/workflows/graph.tsx'
import { VersionViews } from '@/components/workflows/version-views.tsx'
import { WorkflowEditor } from '../workflow-editor.tsx'

export function WorkflowView(): ReactNode {
  const { name } = useParams<{ name: string }>()
  const query = useLiveQuery(trpc.workflows.get.queryOptions({ name }))
  return (
    <Detail query={query}>
      {({ version, source, definition, graph, history }) => {
        const overview = (
          <>
            <Card title="Steps">
              <Graph nodes={graph} />
            </Card>
            <Card title="File" padded>
              <CopyBlock label="the file" text={source} />
            </Card>
          </>
        )
        return (
          <>
            <PageHeader
              title={name}
              badge={<Badge>{version ? `Version ${version}` : 'Built in'}</Badge>}
              back={{ href: '/workflows', label: 'Workflows' }}
              actions={
                <ButtonLink href="/buzz" icon={Hexagon}>
                  Give it to an agent
                </ButtonLink>
              }
            >
              {definition.description}
            </PageHeader>
            {version ? (
              <VersionViews
                catalogue="workflows"
                {...{ name, history, overview }}
                editor={<WorkflowEditor latest={{ name, version, source }} />}
              />
            ) : (
              overview
            )}
          </>
        )
      }}
    </Detail>
  )
}
