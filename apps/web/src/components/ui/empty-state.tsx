import { type LucideIcon, SearchX } from 'lucide-react'
import { type ReactNode, use } from 'react'
import { failureOf } from '@/client/api.ts'
import { CutOffContext } from '../shell/cut-off.ts'
import { Cell } from './avatar.tsx'
import { Button } from './button.tsx'
import { Notice } from './notice.tsx'

interface Props {
  icon: LucideIcon
  title: string
  as?: 'h1' | 'p'
  /** The first step. */
  action?: ReactNode
  children?: ReactNode
}

/** Nothing yet. */
export function EmptyState({ icon: Icon, title, as: Title = 'p', action, children }: Props): ReactNode {
  return (
    <div className="flex flex-col items-center px-6 py-12 text-center">
      <Cell className="mb-3 size-12">
        <Icon className="size-5" />
      </Cell>
      <Title className="text-[0.95rem] font-semibold">{title}</Title>
      {children && <p className="mt-1 max-w-md text-pretty text-muted">{children}</p>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  )
}

/** There may be things, but the filters hide them all. */
export function NoMatches({ onClear }: { onClear: () => void }): ReactNode {
  return (
    <EmptyState
      icon={SearchX}
      title="Nothing matches these filters"
      action={<Button onClick={onClear}>Clear filters</Button>}
    />
  )
}

export function Loading(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-4 p-4 motion-safe:animate-pulse">
      {['w-2/3', 'w-5/6', 'w-1/2'].map((width) => (
        <div key={width} className={`h-4 rounded bg-sunken ${width}`} />
      ))}
    </div>
  )
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown }
  children: (data: Data) => ReactNode
}

/** A query's data once it is there. Data outlasts a lost connection, which the shell announces, but not a refusal. */
export function Loaded<Data>({ query: { data, error }, children }: LoadedProps<Data>): ReactNode {
  const isCutOff = use(CutOffContext)
  const failure = error ? failureOf(error) : null
  const isPassing =
    !failure?.code ||
    ['INTERNAL_SERVER_ERROR', 'SERVICE_UNAVAILABLE', 'TOO_MANY_REQUESTS'].includes(failure.code)
  const notice = failure && (
    <div className="p-4">
      <Notice tone="bad" title={failure.summary} />
    </div>
  )
  if (data === undefined || !isPassing) return notice ?? <Loading />
  return (
    <>
      {failure?.code && !isCutOff && notice}
      {children(data)}
    </>
  )
}
