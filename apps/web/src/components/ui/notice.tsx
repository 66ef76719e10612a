import clsx from 'clsx'
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { TONES } from './state-badge.tsx'

const ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert }

interface Props {
  tone: keyof typeof ICONS
  title: ReactNode
  action?: ReactNode
  children?: ReactNode
}

export function Notice({ tone, title, action, children }: Props): ReactNode {
  const Icon = ICONS[tone]
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={clsx(
        'flex flex-wrap items-start gap-2.5 rounded-lg border border-current/20 px-3 py-2.5',
        TONES[tone],
      )}
    >
      <Icon className="mt-0.5" />
      <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
        <p className="font-medium">{title}</p>
        {children && <div className="mt-0.5 text-ink">{children}</div>}
      </div>
      {action && <div className="flex flex-wrap gap-2 max-sm:ml-6.5">{action}</div>}
    </div>
  )
}
