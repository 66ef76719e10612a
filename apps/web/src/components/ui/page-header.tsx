import { ArrowLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from './link.tsx'

const SIZES = { h1: 'text-[1.375rem]', h2: 'text-lg' }

interface Props {
  title: ReactNode
  /** `h2` for a page under a heading that its layout gives. */
  as?: keyof typeof SIZES
  /** Stands beside the title: a state badge, say. */
  badge?: ReactNode
  back?: { href: string; label: string }
  actions?: ReactNode
  /** One or two sentences on what the page is for. */
  children?: ReactNode
}

export function PageHeader({ title, as: Title = 'h1', badge, back, actions, children }: Props): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-80">
        {back && (
          <Link href={back.href} className="mb-2 inline-flex items-center gap-1 text-muted hover:text-ink">
            <ArrowLeft className="size-3.5" />
            {back.label}
          </Link>
        )}
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <Title className={`${SIZES[Title]} leading-8 font-semibold tracking-tight wrap-anywhere`}>
            {title}
          </Title>
          {badge}
        </div>
        {children && <p className="mt-0.5 max-w-2xl text-pretty text-muted">{children}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  )
}
