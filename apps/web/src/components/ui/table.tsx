import clsx from 'clsx'
import type { ReactNode } from 'react'
import { Link } from './link.tsx'

const SHOWN_FROM = { sm: 'max-sm:hidden', md: 'max-md:hidden', lg: 'max-lg:hidden', xl: 'max-xl:hidden' }

export interface Column<Row> {
  header: string
  cell: (row: Row) => ReactNode
  /** Takes the spare width, and is cut short when there is none. */
  grow?: boolean
  align?: 'right'
  /** Left out on screens narrower than this. */
  from?: keyof typeof SHOWN_FROM
  /** For a column of buttons or checkboxes: no visible header, and clickable above the row's link. */
  controls?: boolean
}

interface Props<Row> {
  label: string
  columns: Column<Row>[]
  rows: readonly Row[]
  rowKey: (row: Row) => string | number
  /** Makes the whole row a link, named by its first column that holds no controls. */
  rowHref?: (row: Row) => string
  /** Shown instead of a table with no rows. */
  empty?: ReactNode
}

const cellClass = <Row,>({ align, from, controls }: Column<Row>): string =>
  clsx(
    'px-3 whitespace-nowrap first:pl-4 last:pr-4 xl:px-4',
    align ? 'text-right' : 'text-left',
    from && SHOWN_FROM[from],
    controls && 'w-px',
  )

export function Table<Row>({ label, columns, rows, rowKey, rowHref, empty }: Props<Row>): ReactNode {
  if (rows.length === 0 && empty) return empty
  const linked = columns.find((column) => !column.controls)
  return (
    <Scroller label={label}>
      <table aria-label={label} className="w-full tabular-nums">
        <thead>
          <tr className="h-8.5 bg-sunken/60 text-xs text-muted">
            {columns.map((column) => (
              <th key={column.header} scope="col" className={clsx(cellClass(column), 'font-medium')}>
                <span className={clsx(column.controls && 'sr-only')}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className={clsx('relative h-10 border-t', rowHref && 'hover:bg-sunken/60')}>
              {columns.map((column) => (
                <td
                  key={column.header}
                  className={clsx(
                    cellClass(column),
                    column.grow && 'w-full max-w-0 min-w-28 truncate',
                    column.controls && 'relative z-1',
                  )}
                >
                  {rowHref && column === linked ? (
                    <Link
                      href={rowHref(row)}
                      className="outline-none after:absolute after:inset-0 focus-visible:after:outline-2 focus-visible:after:-outline-offset-2 focus-visible:after:outline-accent"
                    >
                      {column.cell(row)}
                    </Link>
                  ) : (
                    column.cell(row)
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  )
}

/** Lets wide content scroll sideways, by keyboard too. */
export function Scroller({
  label,
  className,
  children,
}: {
  label: string
  className?: string
  children: ReactNode
}): ReactNode {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari scrolls by keyboard only what can take focus
      tabIndex={0}
      className={clsx('relative overflow-x-auto -outline-offset-2', className)}
    >
      {children}
    </section>
  )
}
