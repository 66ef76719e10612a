'use client'
import { type ReactNode, useState } from 'react'
import { Button } from './button.tsx'

interface Props<Item> {
  items: readonly Item[]
  /** How many are shown at first. Each press of the button doubles what is shown. */
  first: number
  /** What the items are, where the list does not show it. */
  unit?: string
  /** For the space around the button. */
  className?: string
  children: (shown: Item[]) => ReactNode
}

/** The start of a list that may be too long to draw, or to scroll past. */
export function Gradually<Item>({ items, first, unit, className, children }: Props<Item>): ReactNode {
  const [count, setCount] = useState(first)
  const left = items.length - count
  return (
    <>
      {children(items.slice(0, count))}
      {left > 0 && (
        <div className={className}>
          <Button size="small" onClick={() => setCount(2 * count)}>
            Show {left > count && `${count.toLocaleString('en')} of `}
            {left.toLocaleString('en')} more {unit}
          </Button>
        </div>
      )}
    </>
  )
}
