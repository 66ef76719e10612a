import { counted } from './text.ts'

/** Buzz Desktop cannot save a larger Canvas. */
export const MAX_CANVAS_BYTES = 65_536
/** Kept for each table, for the line that says what was left out. */
const NOTICE_BYTES = 160

interface Table {
  header: string
  /** No more than could fit in a Canvas. */
  rows: string[]
  total: number
}

export type Block = string | Table

const bytesOf = (line: string): number => Buffer.byteLength(line) + 1
const rowOf = (cells: readonly string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`

function rowsWithin<Item>(items: readonly Item[], bytes: number, toRow: (item: Item) => string): string[] {
  const rows: string[] = []
  let left = bytes
  for (const item of items) {
    const row = toRow(item)
    left -= bytesOf(row)
    if (left < 0) break
    rows.push(row)
  }
  return rows
}

/** Rows are dropped from the end when room runs out, so the items that matter most go first. */
export function table<Item>(
  header: readonly string[],
  items: readonly Item[],
  cellsOf: (item: Item) => string[],
  whenEmpty = '',
  total = items.length,
): Block {
  if (items.length === 0) return whenEmpty
  return {
    header: `${rowOf(header)}\n${rowOf(header.map(() => '---'))}`,
    rows: rowsWithin(items, MAX_CANVAS_BYTES, (item) => rowOf(cellsOf(item))),
    total,
  }
}

const sizeOf = (rows: readonly string[]): number => rows.reduce((sum, row) => sum + bytesOf(row), 0)

/** Tables share the room equally, and what a short one does not need goes to the longer ones. */
export function layOut(blocks: readonly Block[], bytes: number): { markdown: string; omittedRows: number } {
  const tables = blocks.filter((block) => typeof block !== 'string')
  const fixed = blocks.map((block) => (typeof block === 'string' ? block : block.header))
  let room = bytes - sizeOf(fixed) - blocks.length - tables.length * NOTICE_BYTES
  const shown = new Map<Table, string[]>()
  for (const each of tables.toSorted((a, b) => sizeOf(a.rows) - sizeOf(b.rows))) {
    const rows = rowsWithin(each.rows, room / (tables.length - shown.size), (row) => row)
    room -= sizeOf(rows)
    shown.set(each, rows)
  }

  let omittedRows = 0
  const paragraphs = blocks.flatMap((block) => {
    if (typeof block === 'string') return block || []
    const rows = shown.get(block) ?? []
    const whole = [block.header, ...rows].join('\n')
    if (rows.length === block.total) return whole
    omittedRows += block.total - rows.length
    const share = `${rows.length} of ${counted(block.total, 'row')}`
    return [whole, `_Summarised to fit the Canvas: ${share} shown. The store has them all._`]
  })
  return { markdown: `${paragraphs.join('\n\n')}\n\n`, omittedRows }
}
