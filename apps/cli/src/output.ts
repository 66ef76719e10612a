import type { Program } from './program.ts'

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value ?? null))
}

/** Prints the value itself under `--json`, and otherwise its description for people. */
export function print<Value>(program: Program, value: Value, describe: (value: Value) => string): void {
  if (program.opts().json) printJson(value)
  else console.log(describe(value).replace(/[^\t\n\r]+|\r(?!\n)/g, printable))
}

/** Text from a relay, a file or a model could hold a terminal's escape codes. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ')

type Cell = string | number | null | undefined

/** Aligned columns under a header, or `whenEmpty`. */
export function table(header: string[], rows: Cell[][], whenEmpty: string): string {
  if (rows.length === 0) return whenEmpty
  const lines = [header, ...rows].map((row) => row.map((cell) => printable(String(cell ?? '-'))))
  const widths = header.map((_, column) => Math.max(...lines.map((line) => line[column]?.length ?? 0)))
  return lines
    .map((line) =>
      line
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}
