'use client'
import { useQuery } from '@tanstack/react-query'
import { groupBy } from '@waggle/core/collections'
import { CircleCheck, CircleX } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Outputs, trpc } from '@/client/api.ts'
import { counted } from '../operations/prose.tsx'
import { Link } from '../ui/link.tsx'
import { artifactPath } from './paths.ts'
import { useProject } from './project.ts'

type Gate = Outputs['sd']['phase_status']
type Finding = Gate['blockers'][number]

const SHOWN_FOR_AN_ARTIFACT = 4
const CHECKS = {
  integrity: ['Integrity', 'Every reference must resolve, and every quotation be in its evidence.'],
  acceptance: ['Acceptance', "Every artifact must meet its method's rules."],
  review: ['Review', 'Every artifact must be passed by someone other than its author.'],
} as const

/** An artifact's title, as a link. A retired one goes by its id. */
export function ArtifactLink({ id, query = '' }: { id: string; query?: string }): ReactNode {
  const projectId = useProject().id
  const { data: artifacts } = useQuery(trpc.sd.artifact_list.queryOptions({ projectId }))
  return (
    <Link href={artifactPath(projectId, id) + query} className="link wrap-anywhere">
      {artifacts?.find((artifact) => artifact.id === id)?.title ?? id}
    </Link>
  )
}

export function Condition({
  title,
  isMet,
  tally,
  children,
}: {
  title: string
  isMet: boolean
  tally?: string
  children: ReactNode
}): ReactNode {
  const Icon = isMet ? CircleCheck : CircleX
  return (
    <li className="flex gap-3 px-4 py-3">
      <Icon
        role="img"
        aria-label={isMet ? 'Holds' : 'Fails'}
        className={`mt-0.5 ${isMet ? 'text-good' : 'text-bad'}`}
      />
      <div className="min-w-0 flex-1">
        <p className="font-medium">
          {title} {tally && <span className="ml-1 font-normal text-bad">{tally}</span>}
        </p>
        {children}
      </div>
    </li>
  )
}

/** The fact-check's three conditions, as list items, each with what fails it. */
export function FactCheckConditions({
  counts,
  findings,
}: {
  counts: Gate['factCheck']['failureCounts']
  findings: Finding[]
}): ReactNode {
  const projectId = useProject().id
  return (Object.keys(CHECKS) as (keyof typeof CHECKS)[]).map((check) => {
    const [title, demand] = CHECKS[check]
    const byArtifact = groupBy(
      findings.filter((finding) => finding.check === check),
      ({ artifactId }) => artifactId,
    )
    return (
      <Condition
        key={check}
        title={title}
        isMet={counts[check] === 0}
        tally={counts[check] > 0 ? counted(counts[check], 'failure') : undefined}
      >
        <p className="text-muted">{demand}</p>
        {[...byArtifact].map(([artifactId, own]) => (
          <div key={artifactId} className="mt-2 flex flex-col gap-1 border-l-2 pl-3 wrap-anywhere">
            <p>{artifactId && <ArtifactLink id={artifactId} />}</p>
            {own.slice(0, SHOWN_FOR_AN_ARTIFACT).map(({ node, message }, index) => (
              <p key={index}>
                {message}{' '}
                {artifactId && node && (
                  <Link href={artifactPath(projectId, artifactId, node)} className="link font-normal">
                    Open {node}
                  </Link>
                )}
              </p>
            ))}
            {own.length > SHOWN_FOR_AN_ARTIFACT && (
              <p className="text-muted">And {own.length - SHOWN_FOR_AN_ARTIFACT} more.</p>
            )}
          </div>
        ))}
      </Condition>
    )
  })
}
