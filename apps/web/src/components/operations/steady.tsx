'use client'
import { RefreshCw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button } from '../ui/button.tsx'

export interface Selection {
  selected: string[]
  select(ids: string[]): void
}

interface Props<Row> {
  rows: Row[]
  children: (rows: Row[], selection: Selection) => ReactNode
}

/** While rows are pointed at, focused or selected, they are updated in place: none is added, removed or moved. */
export function Steady<Row extends { id: string }>({ rows, children }: Props<Row>): ReactNode {
  const [isPointedAt, setPointedAt] = useState(false)
  const [isFocused, setFocused] = useState(false)
  const [selected, select] = useState<string[]>([])
  const [held, setHeld] = useState(rows)
  const isHolding = held.length > 0 && (isPointedAt || isFocused || selected.length > 0)
  if (!isHolding && held !== rows) setHeld(rows)

  const latest = new Map(rows.map((row) => [row.id, row]))
  const heldIds = new Set(held.map(({ id }) => id))
  const added = rows.filter(({ id }) => !heldIds.has(id)).length
  const hasChanged = added > 0 || held.some(({ id }) => !latest.has(id))
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only notices where the pointer and the focus are
    <div
      onPointerMove={() => setPointedAt(true)}
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
      onFocus={({ target }) => setFocused(target.matches(':focus-visible'))}
      onBlur={() => setFocused(false)}
    >
      <div role="status" className="sticky top-13 z-10 flex h-0 justify-center">
        {hasChanged && (
          <Button
            variant="primary"
            size="small"
            icon={RefreshCw}
            className="mt-0.75 rounded-full"
            onClick={() => {
              setHeld(rows)
              setFocused(false)
            }}
          >
            {added > 0 ? `Show ${added} new` : 'Show changes'}
          </Button>
        )}
      </div>
      {children(
        held.map((row) => latest.get(row.id) ?? row),
        { selected, select },
      )}
    </div>
  )
}
