'use client'
import { explainReason } from '@waggle/bridge/operations/terms'
import clsx from 'clsx'
import type { ReactNode } from 'react'
import { Card } from '../ui/card.tsx'
import { CopyBlock } from '../ui/copy.tsx'
import { useDialog } from '../ui/dialog.tsx'
import { Link } from '../ui/link.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { TONES } from '../ui/state-badge.tsx'
import { DeadLetterActions } from './dead-letter-actions.tsx'
import type { EventDetail } from './looks.ts'
import { Advice, formatTook, msBetween } from './prose.tsx'
import { type Step, stepsOf } from './timeline-steps.ts'

const dayOf = (at: string): string => at.slice(0, 10)
const tookOf = ({ from, at }: Step): number | null => (from && at ? msBetween(from, at) : null)

export function Timeline({ event, runId }: { event: EventDetail; runId?: string }): ReactNode {
  const [dialog, open] = useDialog()
  const steps = stepsOf(event, runId)
  const longest = Math.max(1, ...steps.map((step) => tookOf(step) ?? 0))
  return (
    <Card title="Timeline" description={`Received on ${dayOf(event.receivedAt)}. Times are UTC.`}>
      <ol aria-label="Timeline" className="px-4 pt-4">
        {steps.map((step) => {
          const { id, look, title, reason, link, logRef, openLetterId } = step
          const notes = step.notes.filter(Boolean).join(' · ')
          return (
            <li key={id} className="group relative flex gap-3 pb-5">
              <span
                aria-hidden
                className="absolute top-7 bottom-0 left-3.25 border-l border-line-strong group-last:hidden"
              />
              <span
                className={clsx('grid size-7 shrink-0 place-items-center rounded-full', TONES[look.tone])}
              >
                <look.icon />
              </span>
              <div className="flex min-w-0 flex-1 flex-col gap-1.5 pt-0.75">
                <div className="flex items-start justify-between gap-4">
                  <div className="min-w-0 wrap-anywhere">
                    <h3 className="font-medium">{title}</h3>
                    <p className="text-muted">
                      {notes}
                      {link && link.href !== `/runs/${runId}` && (
                        <>
                          {notes && ' · '}
                          <Link href={link.href} className="link whitespace-nowrap">
                            {link.label}
                          </Link>
                        </>
                      )}
                    </p>
                  </div>
                  <Timing day={dayOf(event.receivedAt)} step={step} longest={longest} />
                </div>
                {reason && (
                  <p className="text-muted">
                    <Advice cause={explainReason(reason)} />
                  </p>
                )}
                {logRef && (
                  <CopyBlock
                    label="the command that shows the error on the host"
                    text={`waggle logs ${logRef}`}
                  />
                )}
                {openLetterId && (
                  <div className="flex gap-2">
                    <DeadLetterActions ids={[openLetterId]} open={open} />
                  </div>
                )}
              </div>
            </li>
          )
        })}
      </ol>
      {dialog}
    </Card>
  )
}

function Timing({ day, step, longest }: { day: string; step: Step; longest: number }): ReactNode {
  const { at, from = null } = step
  const took = tookOf(step)
  return (
    <div className="flex shrink-0 flex-col items-end gap-0.5 pt-0.5 text-xs text-muted tabular-nums">
      {at ? (
        <time dateTime={at} title={at} className="font-mono">
          {dayOf(at) !== day && `${dayOf(at)} `}
          {at.slice(11, 23).replace('.000', '')}
        </time>
      ) : (
        <span>
          began <RelativeTime time={from} />
        </span>
      )}
      {took !== null && (
        <span className="flex items-center gap-2 font-medium text-ink">
          <span aria-hidden className="flex w-24 justify-end max-sm:hidden">
            <span
              className="h-1.5 min-w-0.5 rounded-full bg-honey"
              style={{ width: `${(100 * took) / longest}%` }}
            />
          </span>
          <span className="min-w-11 text-right">
            <span className="sr-only">took </span>
            {formatTook(took)}
          </span>
        </span>
      )}
    </div>
  )
}
