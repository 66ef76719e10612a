import { Refusal } from '@waggle/core/errors'
import { MAX_JSON_DEPTH, parseJson } from '@waggle/core/json'
import { assertFewEnough } from './limits.ts'
import { assertNarrowEnough, type Sheet } from './table.ts'

const MAX_DEPTH = 4

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Nested fields become columns such as `author.name`, and a list of plain values one cell. */
function cellsOf(value: unknown, path: string[] = []): [string, string][] {
  const name = path.join('.') || 'text'
  if (typeof value !== 'object' || value === null) return [[name, String(value ?? '')]]
  if (Array.isArray(value) && !value.some((item) => item && typeof item === 'object'))
    return [[name, value.join(', ')]]
  if (path.length >= MAX_DEPTH) return []
  return Object.entries(value).flatMap(([key, child]) => cellsOf(child, [...path, key]))
}

function sheetOf(name: string, items: unknown[]): Sheet {
  assertFewEnough(items.length, 'items')
  const records = items.map((item) => new Map(cellsOf(item)))
  const header = [...new Set(records.flatMap((record) => [...record.keys()]))]
  assertNarrowEnough(header.length, header.length * records.length)
  return { name, header, rows: records.map((record) => header.map((key) => record.get(key) ?? '')) }
}

function parseLines(text: string): unknown[] {
  const lines = text.split('\n').filter((line) => line.trim())
  assertFewEnough(lines.length, 'lines')
  return lines.map((line, index) => {
    const item = parseJson(line)
    if (item === undefined) throw new Refusal('invalid', `Item ${index + 1} is not valid JSON.`)
    return item
  })
}

/** A list of texts or records, an object that holds such lists, or one record a line. */
export function readJson(text: string, isLines: boolean): Sheet[] {
  const value = isLines ? parseLines(text) : parseJson(text)
  if (value === undefined) {
    throw new Refusal(
      'invalid',
      `The file is not valid JSON. Look for a comment, a trailing comma, a missing end or nesting over ${MAX_JSON_DEPTH} deep; name it .jsonl if it has one record a line.`,
    )
  }
  if (!isRecord(value)) return [sheetOf('', [value].flat())]
  const lists = Object.entries(value).flatMap(([name, list]) =>
    Array.isArray(list) && name !== 'tags' ? sheetOf(name, list) : [],
  )
  return lists.length > 0 ? lists : [sheetOf('', [value])]
}
