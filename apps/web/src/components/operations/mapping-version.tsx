'use client'
import type { ReactNode } from 'react'
import { useCan } from '../shell/viewer.tsx'
import { Link } from '../ui/link.tsx'
import type { EventDetail } from './looks.ts'

export function MappingVersion({
  mapping: { name, currentVersion },
  version,
}: {
  mapping: EventDetail['mapping']
  version: number
}): ReactNode {
  const label = `${name}, version ${version}`
  return (
    <>
      {useCan('mappings.manage') ? (
        <Link href={`/buzz/mappings/${name}?view=history&version=${version}`} className="link">
          {label}
        </Link>
      ) : (
        label
      )}
      {version !== currentVersion && <span className="text-muted"> (now {currentVersion})</span>}
    </>
  )
}
