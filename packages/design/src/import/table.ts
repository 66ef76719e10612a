import { Refusal } from '@waggle/core/errors'
import { parseJson } from '@waggle/core/json'
import { z } from 'zod'
import type { ReadOptions } from './options.ts'
import { oneLine, tidy } from './passage.ts'

const MAX_COLUMNS = 2000
const MAX_CELLS = 20_000_000
const HEADER_SEARCH_ROWS = 60

export interface Sheet {
  name: string
  rows: string[][]
  /** Given when the format names its fields, so that no row is the header. */
  header?: string[]
}

export interface Heading {
  name: string
  /** The question as it was asked, where the export has it on a second row. */
  question: string
  /** Qualtrics' own name for the field. */
  importId: string
}

export interface Row {
  number: number
  cells: string[]
}

export interface Table {
  headings: Heading[]
  rows: Row[]
  notes: string[]
}

export function assertNarrowEnough(columns: number, cells: number): void {
  if (columns <= MAX_COLUMNS && cells <= MAX_CELLS) return
  throw new Refusal(
    'too_large',
    `The table has over ${MAX_COLUMNS} columns or ${MAX_CELLS} cells. Look for a stray cell far from the rest, or split it.`,
  )
}

const extentOf = ({ cells }: Row): number => cells.findLastIndex(Boolean) + 1
const filledIn = ({ cells }: Row): number => cells.filter(Boolean).length
const importIdOf = (cell = ''): string =>
  z.object({ ImportId: z.string() }).safeParse(parseJson(cell.replaceAll("'", '"'))).data?.ImportId ?? ''

const isQualtricsIds = (row?: Row): boolean => importIdOf(row?.cells.find(Boolean)) !== ''
const isLegacyQualtrics = (row?: Row): boolean => row?.cells[0] === 'V1' && row.cells[1] === 'V2'
const isSurveyMonkeyOptions = (row?: Row): boolean =>
  row?.cells[0] === '' && row.cells.some((cell) => /^(Open-Ended )?Response$/.test(cell))

const isNumber = (cell = ''): boolean => /^-?[\d.,]+$/.test(cell)

/** Merged cells leave gaps in a row of group names, and the row below it has a word where numbers follow. */
function namesGroups(row: Row, [next, ...rest]: Row[]): boolean {
  if (!next || rest.length === 0 || !row.cells[0] || filledIn(row) >= filledIn(next)) return false
  const headsNumbers = (cell: string, column: number): boolean =>
    /\p{L}{2}/u.test(cell) && rest.every(({ cells }) => isNumber(cells[column]))
  return !next.cells.some(isNumber) && next.cells.some(headsNumbers)
}

/** A title or a note above the header is narrower than most of what follows it. */
function findHeader(rows: Row[]): number {
  const top = rows.slice(0, HEADER_SEARCH_ROWS)
  return top.findIndex((row, index) => {
    const below = top.slice(index + 1)
    if (isSurveyMonkeyOptions(below[0])) return true
    const isOutdone = (other: Row): boolean =>
      extentOf(other) > extentOf(row) || (filledIn(row) === 1 && filledIn(other) > 1 && row.cells[0] !== '')
    const [next] = below
    const isTitle = next && filledIn(row) === 1 && isOutdone(next)
    return !isTitle && !namesGroups(row, below) && below.filter(isOutdone).length <= below.length / 2
  })
}

function headingsOf([first, second, third]: Row[], width: number): { headings: Heading[]; height: number } {
  const hasIds = isQualtricsIds(third)
  const hasOptions = isSurveyMonkeyOptions(second)
  const hasQuestions = hasIds || isLegacyQualtrics(first)
  const headings = Array.from({ length: width }, (_, index) => {
    const below = second?.cells[index] ?? ''
    // SurveyMonkey writes a question once, over all of its options.
    const name = hasOptions
      ? [first?.cells.slice(0, index + 1).findLast(Boolean), below.replace(/^(Open-Ended )?Response$/, '')]
          .filter(Boolean)
          .join(' - ')
      : first?.cells[index]
    return {
      name: oneLine(name || `Column ${index + 1}`),
      question: hasQuestions ? oneLine(below) : '',
      importId: hasIds ? importIdOf(third?.cells[index]) : '',
    }
  })
  return { headings, height: hasIds ? 3 : hasQuestions || hasOptions ? 2 : 1 }
}

/** Separates the headings from the answers. */
export function tableOf(sheet: Sheet, { headerRow }: ReadOptions): Table {
  const all = sheet.rows
    .map((cells, index) => ({ number: index + 1, cells: cells.map((cell) => cell && tidy(cell)) }))
    .filter(({ cells }) => cells.some(Boolean))
  const width = all.reduce((most, row) => Math.max(most, extentOf(row)), 0)
  assertNarrowEnough(width, width * all.length)
  if (sheet.header || headerRow === 0 || all.length === 0) {
    const { headings } = headingsOf([{ number: 0, cells: sheet.header?.map(tidy) ?? [] }], width)
    return { headings, rows: all, notes: [] }
  }
  const start = headerRow ? all.findIndex(({ number }) => number === headerRow) : findHeader(all)
  const header = all[start]
  if (!header) throw new Refusal('invalid', `Row ${headerRow} is empty, so it cannot be the header row.`)
  const { headings, height } = headingsOf(all.slice(start, start + 3), width)
  // Joined exports repeat their header.
  const rows = all
    .slice(start + height)
    .filter(({ cells }) => !header.cells.every((cell, index) => cell === (cells[index] ?? '')))
  const overlong = rows.find((row) => extentOf(row) > header.cells.length)
  if (overlong) {
    throw new Refusal(
      'invalid',
      `Row ${overlong.number} has ${extentOf(overlong)} cells, but the header in row ${header.number} has ${header.cells.length}. Put text that holds the delimiter in quotation marks, or name the header row or the delimiter.`,
    )
  }
  const notes =
    start > 0 ? [`Row ${header.number} was read as the header, and what is above it left out.`] : []
  return { headings, rows, notes }
}
