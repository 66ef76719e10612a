'use client'
import { kindOf } from '@waggle/design/practice'
import type { ReactNode } from 'react'
import { Gradually } from '../ui/gradually.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { StateBadge } from '../ui/state-badge.tsx'
import { Table } from '../ui/table.tsx'
import { type ArtifactRow, STANDING_LOOKS, standingOf } from './looks.ts'
import { Meter } from './meter.tsx'
import { artifactPath } from './paths.ts'
import { useProject } from './project.ts'

export function ArtifactTable({ rows, empty }: { rows: ArtifactRow[]; empty: ReactNode }): ReactNode {
  const project = useProject()
  return (
    <Gradually items={rows} first={50} className="border-t px-4 py-3">
      {(shown) => (
        <Table
          label="Artifacts"
          rows={shown}
          rowKey={({ id }) => id}
          rowHref={({ id }) => artifactPath(project.id, id)}
          empty={empty}
          columns={[
            {
              header: 'Title',
              grow: true,
              cell: ({ title }) => <span className="font-medium">{title}</span>,
            },
            {
              header: 'Kind',
              from: 'md',
              cell: ({ kind }) => <span className="text-muted">{kindOf(kind).name}</span>,
            },
            { header: 'State', cell: (row) => <StateBadge look={STANDING_LOOKS[standingOf(row)]} /> },
            {
              header: 'Nodes with evidence',
              from: 'sm',
              cell: ({ citedNodes, nodeCount }) => (
                <span className="flex items-center gap-2">
                  <Meter part={citedNodes} whole={nodeCount} className="w-14" />
                  {citedNodes} of {nodeCount}
                </span>
              ),
            },
            { header: 'Revision', from: 'xl', align: 'right', cell: ({ revision }) => revision },
            {
              header: 'Changed',
              from: 'lg',
              align: 'right',
              cell: (row) => <RelativeTime time={row.updatedAt} />,
            },
          ]}
        />
      )}
    </Gradually>
  )
}
