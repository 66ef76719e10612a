'use client'
import { usePathname } from 'next/navigation'
import type { ReactNode } from 'react'
import { Link } from '../ui/link.tsx'
import { AccountMenu } from './account-menu.tsx'
import { Logo } from './logo.tsx'
import { type Destination, destinationsFor, isWithin, SECTIONS } from './navigation.ts'
import { useViewer } from './viewer.tsx'

interface Props {
  onNavigate?: () => void
}

export function Sidebar({ onNavigate }: Props): ReactNode {
  const viewer = useViewer()
  const destinations = destinationsFor(viewer)
  return (
    <div className="flex h-full flex-col">
      <div className="flex h-12 shrink-0 items-center gap-2 px-4.5">
        <Logo className="size-5.5 shrink-0" />
        <span className="text-[0.95rem] font-semibold tracking-tight">Waggle</span>
        <span title="Tenant" className="truncate rounded border px-1.5 text-xs leading-5 text-muted">
          {viewer.tenant}
        </span>
      </div>
      <nav aria-label="Main" className="flex flex-1 flex-col gap-3 overflow-y-auto px-2.5 py-1">
        {[undefined, ...SECTIONS].map((section) => {
          const entries = destinations.filter((destination) => destination.section === section)
          if (entries.length === 0) return null
          return (
            <div key={section ?? 'top'}>
              {section && <p className="px-2.5 pb-0.5 text-xs font-medium text-muted">{section}</p>}
              <ul aria-label={section} className="flex flex-col">
                {entries.map((entry) => (
                  <Entry key={entry.href} destination={entry} onNavigate={onNavigate} />
                ))}
              </ul>
            </div>
          )
        })}
      </nav>
      <div className="px-2.5 py-2">
        <AccountMenu />
      </div>
    </div>
  )
}

function Entry({ destination, onNavigate }: Props & { destination: Destination }): ReactNode {
  const { href, label, icon: Icon, key } = destination
  const isCurrent = isWithin(usePathname(), destination)
  return (
    <li>
      <Link
        href={href}
        onClick={onNavigate}
        aria-current={isCurrent ? 'page' : undefined}
        aria-keyshortcuts={key}
        className="group flex h-9 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted ring-line hover:bg-line/50 hover:text-ink aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:shadow-card aria-[current]:ring-1 lg:h-[clamp(1.5rem,(100dvh-14rem)/21,2rem)]"
      >
        <Icon className="group-aria-[current]:text-accent" />
        <span className="flex-1 truncate">{label}</span>
        <kbd aria-hidden className="invisible text-xs text-muted uppercase lg:group-hover:visible">
          {key}
        </kbd>
      </Link>
    </li>
  )
}
