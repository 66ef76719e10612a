import { markdownTable } from 'markdown-table'

export const code = (text: string): string => `\`${text}\``

export const capitalised = (text: string): string => text.replace(/^[a-z]/, (letter) => letter.toUpperCase())

export const table = (header: string[], rows: string[][]): string =>
  rows.length === 0
    ? ''
    : markdownTable([header, ...rows].map((row) => row.map((cell) => cell.replaceAll('|', '\\|'))))

export const page = (title: string, blocks: string[]): string =>
  `${[`# ${title}`, '<!-- Generated from the code by `npm run reference`. -->', ...blocks].filter(Boolean).join('\n\n')}\n`
