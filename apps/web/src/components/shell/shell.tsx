'use client'
import { useQuery } from '@tanstack/react-query'
import type { CallerDescription } from '@waggle/access'
import { ChevronRight, Menu as MenuIcon, X } from 'lucide-react'
import { usePathname } from 'next/navigation'
import { Dialog } from 'radix-ui'
import { type ReactNode, useEffect, useState } from 'react'
import { api, failureOf } from '@/client/api.ts'
import { IconButton } from '../ui/button.tsx'
import { CutOffContext } from './cut-off.ts'
import { useLiveOptions } from './live.ts'
import { CutOffNotice, LiveControl } from './live-control.tsx'
import { destinationsFor, isWithin } from './navigation.ts'
import { Shortcuts } from './shortcuts.tsx'
import { Sidebar } from './sidebar.tsx'
import { useViewer, ViewerContext } from './viewer.tsx'

/** A server that accepts the connection and then says nothing has cut the view off too. */
const ANSWER_WITHIN_MS = 10_000

export function Shell({ viewer, children }: { viewer: CallerDescription; children: ReactNode }): ReactNode {
  // Doubles as the heartbeat: it notices a lost server, an ended session and a changed role.
  const me = useQuery({
    ...useLiveOptions(),
    queryKey: ['viewer'],
    queryFn: (): Promise<CallerDescription> =>
      api.account.me.query(undefined, { signal: AbortSignal.timeout(ANSWER_WITHIN_MS) }),
    initialData: viewer,
    refetchOnMount: false,
  })
  const failure = me.isError ? failureOf(me.error) : null
  const isSignedOut = failure?.code === 'UNAUTHORIZED'
  const outage = failure?.code === 'SERVICE_UNAVAILABLE' ? failure.summary : undefined
  const isCutOff = me.isError && !isSignedOut
  useEffect(() => {
    if (isSignedOut) location.reload()
  }, [isSignedOut])

  return (
    <ViewerContext value={me.data}>
      <a
        href="#content"
        className="fixed -top-12 left-2 z-50 rounded-md bg-honey px-3 py-1.5 font-medium text-on-honey focus:top-2"
      >
        Skip to content
      </a>
      <aside className="fixed inset-y-0 hidden w-58 lg:block">
        <Sidebar />
      </aside>
      <div className="flex min-h-dvh flex-col bg-surface lg:ml-58 lg:border-l">
        <header className="sticky top-0 z-20 bg-surface">
          <div className="flex h-12 items-center gap-1 border-b px-2 sm:px-4 lg:pl-8">
            <Drawer />
            <Whereabouts />
            <LiveControl isCutOff={isCutOff} />
            <Shortcuts />
          </div>
          {isCutOff && <CutOffNotice outage={outage} since={me.dataUpdatedAt} retry={me.refetch} />}
        </header>
        <main
          id="content"
          className="mx-auto flex w-full max-w-7xl flex-col gap-6 px-4 pt-6 pb-16 sm:px-8 sm:pt-8"
        >
          <CutOffContext value={isCutOff}>{children}</CutOffContext>
        </main>
      </div>
    </ViewerContext>
  )
}

function Whereabouts(): ReactNode {
  const pathname = usePathname()
  const viewer = useViewer()
  const here = destinationsFor(viewer).find((destination) => isWithin(pathname, destination))
  return (
    <p className="flex min-w-0 flex-1 items-center gap-1.5 text-muted">
      <span className={here ? 'max-sm:hidden' : 'truncate'}>{here?.section ?? viewer.tenant}</span>
      {here && <ChevronRight className="size-3.5 max-sm:hidden" />}
      {here && <span className="truncate font-medium text-ink">{here.label}</span>}
    </p>
  )
}

/** The sidebar, at phone width. */
function Drawer(): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <Dialog.Root open={isOpen} onOpenChange={setOpen}>
      <Dialog.Trigger asChild>
        <IconButton icon={MenuIcon} label="Open navigation" className="lg:hidden" />
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-30 bg-scrim" />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed inset-y-0 left-0 z-30 w-72 border-r bg-canvas shadow-float"
        >
          <Dialog.Title className="sr-only">Navigation</Dialog.Title>
          <Sidebar onNavigate={() => setOpen(false)} />
          <Dialog.Close asChild>
            <IconButton icon={X} label="Close" className="absolute top-2 right-2" />
          </Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
