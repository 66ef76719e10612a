'use client'
import {
  defaultMethodOf,
  KINDS,
  kindOf,
  METHODS,
  type Method,
  methodsOf,
  PHASES,
} from '@waggle/design/practice'
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs'
import type { ReactNode } from 'react'
import { matches } from '@/client/search.ts'
import { PHASE_LOOKS } from '@/components/design/looks.ts'
import { projectPath } from '@/components/design/paths.ts'
import { useProject } from '@/components/design/project.ts'
import { counted } from '@/components/operations/prose.tsx'
import { NoMatches } from '@/components/ui/empty-state.tsx'
import { SearchField } from '@/components/ui/fields.tsx'
import { Link } from '@/components/ui/link.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { Segments } from '@/components/ui/segments.tsx'

const PARAMS = { search: parseAsString.withDefault(''), show: parseAsStringLiteral([...PHASES, 'kinds']) }

interface Start {
  name: string
  purpose: string
  note: string
  method: Method
}

const BY_METHOD = METHODS.map((method): Start => ({ ...method, note: kindOf(method.kind).name, method }))
const BY_KIND = KINDS.map(
  (kind): Start => ({
    ...kind,
    note: counted(methodsOf(kind).length, 'method'),
    method: defaultMethodOf(kind),
  }),
)

export function MethodList(): ReactNode {
  const project = useProject()
  const [{ search, show: wanted }, setParams] = useQueryStates(PARAMS)
  const show = wanted ?? project.phase
  const inPhase = (phase: string): Start[] => BY_METHOD.filter(({ method }) => method.phase === phase)
  const shown = search
    ? BY_METHOD.filter(({ name, purpose, note }) => matches(search, name, purpose, note))
    : show === 'kinds'
      ? BY_KIND
      : inPhase(show)
  return (
    <div className="flex flex-col gap-4">
      <PageHeader
        as="h2"
        title="Start an artifact"
        back={{ href: projectPath(project.id, 'artifacts'), label: 'All artifacts' }}
      >
        Choose a method, or the kind of thing that you want to make. Its steps and rules stay beside you as
        you write.
      </PageHeader>
      <div className="flex flex-wrap justify-between gap-3">
        <Segments
          label="Methods"
          value={search ? null : show}
          onChange={(value) => setParams({ show: value, search: null })}
          tabs={[
            ...PHASES.map((phase) => ({
              value: phase,
              label: PHASE_LOOKS[phase].label,
              count: inPhase(phase).length,
            })),
            { value: 'kinds', label: 'By kind', count: KINDS.length },
          ]}
        />
        <SearchField
          label="Search all methods"
          value={search}
          onChange={({ target }) => setParams({ search: target.value })}
        />
      </div>
      {shown.length === 0 && <NoMatches onClear={() => setParams({ search: null })} />}
      <ul className="grid gap-3 sm:grid-cols-2 xl:grid-cols-3">
        {shown.map(({ name, purpose, note, method }) => (
          <li key={method.id} className="flex">
            <Link
              href={projectPath(project.id, `methods/${method.id}`)}
              className="flex flex-1 flex-col gap-1 rounded-lg border bg-surface p-3.5 shadow-card hover:border-line-strong hover:bg-sunken/40"
            >
              <span className="font-semibold">{name}</span>
              <span className="flex-1 text-muted">{purpose}</span>
              <span className="mt-1 text-xs font-medium text-accent">{note}</span>
            </Link>
          </li>
        ))}
      </ul>
    </div>
  )
}
