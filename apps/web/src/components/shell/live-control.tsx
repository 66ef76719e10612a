'use client'
import clsx from 'clsx'
import { ChevronDown, Pause, Play, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { REFRESH_SECONDS } from '@/client/cookies.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Menu, MenuChoices } from '../ui/menu.tsx'
import { RelativeTime } from '../ui/relative-time.tsx'
import { usePreferences } from './preferences.tsx'

export function LiveControl({ isCutOff }: { isCutOff: boolean }): ReactNode {
  const { refreshSeconds, prefer, isPaused, setPaused } = usePreferences()
  const working = isPaused
    ? { label: 'Paused', dot: 'bg-muted' }
    : { label: `Live · ${refreshSeconds} s`, dot: 'bg-good' }
  const { label, dot } = isCutOff ? { label: 'Cut off', dot: 'bg-bad' } : working
  return (
    <>
      <Menu
        trigger={
          <Button variant="ghost" title="Refresh rate" className="tabular-nums">
            <span className={clsx('size-1.5 rounded-full', dot)} />
            {label}
            <ChevronDown className="size-3.5" />
          </Button>
        }
      >
        <MenuChoices
          label="Refresh every"
          choices={REFRESH_SECONDS}
          value={refreshSeconds}
          describe={(seconds) => (seconds === 1 ? '1 second' : `${seconds} seconds`)}
          onChange={(refreshSeconds) => {
            prefer({ refreshSeconds })
            setPaused(false)
          }}
        />
      </Menu>
      <IconButton
        icon={isPaused ? Play : Pause}
        label={isPaused ? 'Resume live updates' : 'Pause live updates'}
        onClick={() => setPaused(!isPaused)}
      />
    </>
  )
}

interface NoticeProps {
  /** The server's own words, when it answers but cannot serve. */
  outage?: string
  since: number
  retry: () => void
}

export function CutOffNotice({ outage, since, retry }: NoticeProps): ReactNode {
  return (
    <div className="flex items-center gap-2.5 border-b border-bad/25 bg-bad-soft px-4 py-1.5 text-bad lg:pl-8">
      <Unplug />
      <p className="flex-1">
        <strong role="alert" className="font-semibold">
          {outage ?? 'This view is cut off from the server.'}
        </strong>{' '}
        Last updated <RelativeTime time={since} />.
      </p>
      <Button size="small" onClick={() => retry()}>
        Try now
      </Button>
    </div>
  )
}
