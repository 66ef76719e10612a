'use client'
import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button.tsx'
import { EmptyState } from '@/components/ui/empty-state.tsx'

export default function ErrorPage(): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState
        icon={TriangleAlert}
        as="h1"
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Try again</Button>}
      >
        The database may be unreachable, or its disk full. Run <code>waggle status</code> on the host to find
        out.
      </EmptyState>
    </main>
  )
}
