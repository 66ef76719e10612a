import clsx from 'clsx'
import {
  Bot,
  Box,
  Check,
  Forward,
  GitFork,
  type LucideIcon,
  MessageSquareReply,
  Plug,
  Scale,
  Split,
  Wrench,
  X,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { counted, formatTook, msBetween } from '../operations/prose.tsx'
import { Badge, StateBadge, TONES } from '../ui/state-badge.tsx'
import { type GraphNode, STEP_LOOKS, type StepRow } from './looks.ts'

const ICONS: Record<string, LucideIcon> = {
  agent: Bot,
  deliberate: Scale,
  tool: Wrench,
  action: Plug,
  branch: Split,
  parallel: GitFork,
  handoff: Forward,
  reply: MessageSquareReply,
}

const tookOf = (row: StepRow | null): string | null =>
  row?.finishedAt ? formatTook(msBetween(row.startedAt, row.finishedAt)) : null

function figuresOf({ row, inner }: GraphNode): string {
  const tokens = [...(row ? [row] : []), ...inner].reduce(
    (sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens,
    0,
  )
  const outcome = row?.detail?.outcome
  return [
    tookOf(row),
    tokens > 0 && counted(tokens, 'token'),
    outcome && `delegate: ${outcome}`,
    row?.isInherited && 'from the run before',
  ]
    .filter(Boolean)
    .join(' · ')
}

export function StepCard({ node }: { node: GraphNode }): ReactNode {
  const { id, type, subject, state, row, inner } = node
  const Icon = ICONS[type] ?? Box
  const isIdle = state === 'ahead' || state === 'not_taken' || state === 'not_reached'
  const isCurrent = state === 'running' || state === 'waiting'
  return (
    <article
      aria-label={`Step ${id}`}
      className={clsx(
        'w-full sm:w-72 divide-y rounded-lg border',
        isIdle ? 'border-dashed border-line-strong bg-canvas text-muted' : 'bg-surface shadow-card',
        isCurrent
          ? 'border-honey ring-2 ring-honey/30'
          : state === 'failed'
            ? 'border-bad'
            : 'border-line-strong',
      )}
    >
      <div className="flex items-start gap-2.5 p-2.5">
        <span
          className={clsx(
            'grid size-8 shrink-0 place-items-center rounded-md',
            TONES[isIdle ? 'neutral' : 'accent'],
          )}
        >
          <Icon />
        </span>
        <div className="min-w-0 flex-1 wrap-anywhere">
          <div className="flex items-start justify-between gap-2">
            <span className="font-medium">{id}</span>
            {state && <StateBadge look={STEP_LOOKS[state]} />}
          </div>
          <p className="text-xs text-muted">
            {type} {subject && <code className={clsx(!isIdle && 'text-ink')}>{subject}</code>}
          </p>
          <p className="text-xs text-muted tabular-nums">{figuresOf(node)}</p>
        </div>
      </div>
      {inner.length > 0 && (
        <ol aria-label={`Within ${id}`} className="flex flex-col gap-1 px-2.5 py-2 text-xs">
          {inner.map((step) => (
            <InnerStep key={step.key} step={step} within={type} />
          ))}
        </ol>
      )}
      {row?.detail?.candidates && <Deliberation detail={row.detail} />}
    </article>
  )
}

function InnerStep({ step, within }: { step: StepRow; within: GraphNode['type'] }): ReactNode {
  const [, place, call] = step.key.split('/')
  const { icon: Icon, label, tone } = STEP_LOOKS[step.state]
  const ownName =
    within === 'deliberate' ? `Asked ${place}` : `${within === 'agent' ? 'Turn' : 'Round'} ${place}`
  const name = call
    ? (step.detail?.name?.replace('__', '.') ?? `${step.type} ${step.detail?.score ?? ''}`)
    : ownName
  return (
    <li className={clsx('flex items-center gap-1.5', call && 'pl-5')}>
      <span title={label} className={clsx('rounded-full', TONES[tone])}>
        <Icon className="size-3.5" />
      </span>
      <span className="min-w-0 flex-1 wrap-anywhere">
        {name}
        <span className="sr-only">: {label}</span>
      </span>
      <span className="text-muted tabular-nums">{tookOf(step) ?? label.toLowerCase()}</span>
    </li>
  )
}

function Deliberation({ detail }: { detail: NonNullable<StepRow['detail']> }): ReactNode {
  const { evidence = [], chosen, verified, isRouteReused, candidates = [] } = detail
  return (
    <div className="flex flex-col gap-1.5 px-2.5 py-2 text-xs wrap-anywhere">
      <p>
        <span className="text-muted">Evidence:</span> {evidence.join(', ') || 'none'}
      </p>
      <p>
        <span className="text-muted">Route:</span> {chosen},{' '}
        {isRouteReused ? 'a proven route' : verified ? 'verified' : 'unverified'}
      </p>
      {candidates.map(({ model, answered, findings }) => (
        <p key={model} className="flex flex-wrap items-center gap-1">
          <span className="text-muted">{model}:</span>
          {!answered && <Badge tone="warn">no answer</Badge>}
          {findings.map(({ verifier, passed }, index) => (
            <Badge key={index} tone={passed ? 'good' : 'bad'}>
              {passed ? <Check className="size-3" /> : <X className="size-3" />}
              {verifier}
              <span className="sr-only">{passed ? ' passed' : ' failed'}</span>
            </Badge>
          ))}
        </p>
      ))}
    </div>
  )
}
