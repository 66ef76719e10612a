'use client'
import clsx from 'clsx'
import {
  ArchiveRestore,
  CircleHelp,
  Clock,
  Hourglass,
  type LucideIcon,
  Pause,
  ServerOff,
  ShieldAlert,
  TimerOff,
  TriangleAlert,
  Unplug,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { Outputs } from '@/client/api.ts'
import { Advice } from '@/components/operations/prose.tsx'
import { useCan } from '@/components/shell/viewer.tsx'
import { ButtonLink } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { TONES, type Tone } from '@/components/ui/state-badge.tsx'

type Concern = Outputs['operations']['overview']['attention'][number]

const TO_HEALTH = { href: '/health', action: 'Open health' }

const LOOKS: Record<Concern['kind'], { icon: LucideIcon; tone: Tone; href: string; action: string }> = {
  restore: { icon: ArchiveRestore, tone: 'bad', href: '/restore', action: 'Review' },
  foreign_use: { icon: ShieldAlert, tone: 'bad', ...TO_HEALTH },
  role_missing: { icon: ServerOff, tone: 'bad', ...TO_HEALTH },
  channel_down: { icon: Unplug, tone: 'bad', ...TO_HEALTH },
  signer_down: { icon: Unplug, tone: 'bad', ...TO_HEALTH },
  dead_letters: { icon: TriangleAlert, tone: 'bad', href: '/dead-letters', action: 'Review' },
  reconciliation: {
    icon: CircleHelp,
    tone: 'bad',
    href: '/governance/actions?state=reconciliation_required',
    action: 'Open actions',
  },
  silent_delegates: {
    icon: TimerOff,
    tone: 'warn',
    href: '/governance/handoffs?state=expired',
    action: 'Open handoffs',
  },
  approvals: { icon: Hourglass, tone: 'accent', href: '/governance', action: 'Open approvals' },
  old_work: { icon: Clock, tone: 'warn', href: '/inbox', action: 'Open the event' },
  channel_paused: { icon: Pause, tone: 'warn', ...TO_HEALTH },
}

export function Attention({
  concerns,
  isConnected,
}: {
  concerns: Concern[]
  isConnected: boolean
}): ReactNode {
  const canConnect = useCan('mappings.manage')
  if (concerns.length === 0 && isConnected) return <Notice tone="good" title="Nothing needs attention" />
  if (concerns.length === 0) {
    return (
      <Notice
        tone="info"
        title="No Buzz channel is connected"
        action={
          canConnect && (
            <ButtonLink variant="primary" href="/buzz/connect">
              Connect a channel
            </ButtonLink>
          )
        }
      >
        {canConnect
          ? 'Map an agent to a channel, and it answers mentions there.'
          : 'An administrator can connect one.'}
      </Notice>
    )
  }
  return (
    <Card title="Needs attention">
      <ul aria-label="Needs attention" className="divide-y">
        {concerns.map(({ id, kind, title, cause, inboxId }) => {
          const { icon: Icon, tone, href, action } = LOOKS[kind]
          return (
            <li key={id} className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3">
              <span
                className={clsx(
                  'grid size-8 shrink-0 place-items-center self-start rounded-full',
                  TONES[tone],
                )}
              >
                <Icon />
              </span>
              <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
                <h3 className="font-medium">{title}</h3>
                <p className="text-muted">
                  <Advice cause={cause} />
                </p>
              </div>
              <ButtonLink size="small" href={inboxId ? `${href}/${inboxId}` : href} className="max-sm:ml-11">
                {action}
              </ButtonLink>
            </li>
          )
        })}
      </ul>
    </Card>
  )
}
