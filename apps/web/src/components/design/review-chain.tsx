'use client'
import type { ArtifactNode } from '@waggle/design/practice'
import { Check, Wrench, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from '../ui/link.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { StateBadge } from '../ui/state-badge.tsx'
import { CitedList } from './evidence-entry.tsx'
import { type Artifact, STANDING_LOOKS } from './looks.ts'
import { artifactPath } from './paths.ts'
import { useProject } from './project.ts'

export type Review = Artifact['reviews'][number]

export function Verdict({ verdict }: Pick<Review, 'verdict'>): ReactNode {
  return (
    <StateBadge
      look={verdict === 'pass' ? { ...STANDING_LOOKS.passed, label: 'Passed' } : STANDING_LOOKS.vetoed}
    />
  )
}

/** The vetoes that stand against the revision that is shown. */
export const openVetoes = ({ reviews, revision }: Artifact): Review[] =>
  reviews.filter((review) => review.verdict === 'veto' && review.revision === revision)

export function Repair({ review }: { review: Review }): ReactNode {
  const path = artifactPath(useProject().id, review.artifactId)
  const { verdict, revision, repairedIn, passedIn } = review
  if (verdict === 'pass') return null
  if (!repairedIn) return <span className="font-medium text-bad">Not yet repaired</span>
  return (
    <span>
      <Link
        href={`${path}?view=revisions&revision=${repairedIn}&since=${revision}`}
        className="link relative z-1"
      >
        Repaired in revision {repairedIn}
      </Link>
      {passedIn ? `, passed in ${passedIn}` : ', not yet passed'}
    </span>
  )
}

export function ReviewRows({ review, nodes }: { review: Review; nodes: ArtifactNode[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-3">
      {review.rows.map(({ type, node, finding, fix, evidence }, index) => {
        const Icon = type === 'defect' ? X : Check
        return (
          <li key={index} className="flex gap-2.5">
            <Icon
              role="img"
              aria-label={type}
              className={`mt-0.5 ${type === 'defect' ? 'text-bad' : 'text-good'}`}
            />
            <div className="flex min-w-0 flex-1 flex-col gap-1 wrap-anywhere">
              <p className="whitespace-pre-line">{finding}</p>
              {node && (
                <p className="text-xs text-muted">
                  About: {nodes.find(({ id }) => id === node)?.label ?? node}
                </p>
              )}
              {fix && (
                <p className="whitespace-pre-line">
                  <span className="font-medium">Fix:</span> {fix}
                </p>
              )}
              <CitedList ids={evidence} />
            </div>
          </li>
        )
      })}
    </ul>
  )
}

/** Oldest first, so that a veto reads on into its repair and its pass. */
export function ReviewChain({ artifact }: { artifact: Artifact }): ReactNode {
  return (
    <ol aria-label="Reviews" className="divide-y">
      {artifact.reviews.map((review) => (
        <li key={review.id} className="flex flex-col gap-3 p-4">
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted wrap-anywhere">
            <Verdict verdict={review.verdict} />
            <span className="font-medium text-ink">Revision {review.revision}</span>
            <span>
              written by {review.author}, reviewed by {review.reviewer}{' '}
              <RelativeTime time={review.createdAt} />
            </span>
          </p>
          <ReviewRows review={review} nodes={artifact.nodes} />
          {review.verdict === 'veto' && (
            <p className="flex items-center gap-2.5">
              <Wrench className="text-muted" /> <Repair review={review} />
            </p>
          )}
        </li>
      ))}
    </ol>
  )
}
