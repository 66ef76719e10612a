import { stringify } from 'csv-stringify/sync'

/** Rows that a spreadsheet shows and never runs. The byte order mark makes Excel read them as UTF-8. */
export const spreadsheetCsv = (rows: unknown[][], { startsFile = true } = {}): string =>
  stringify(rows, {
    bom: startsFile,
    record_delimiter: 'windows',
    escape_formulas: true,
    // Quoted, so that a spreadsheet which splits on semicolons or line breaks cannot find a formula mid-cell.
    quoted_string: true,
    cast: {
      boolean: String,
      date: (date) => date.toISOString(),
      number: (value) => ({ value: String(value), escape_formulas: false }),
      object: (value) => (Array.isArray(value) ? value.join('\n') : JSON.stringify(value)),
    },
  })
