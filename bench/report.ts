import type { Row } from './measure.ts'

/** Four significant digits, which is more than any figure here can bear. */
const rounded = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(4)))

export const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, field: unknown) => (typeof field === 'number' ? rounded(field) : field))

export function toMarkdown(rows: readonly Row[]): string {
  const cells = ({ name, waggle, reference, referenceName, unit, target, met }: Row): string[] => {
    const figure = (value: number | null): string => (value === null ? 'none' : `${rounded(value)} ${unit}`)
    return [name, figure(waggle), `${referenceName}: ${figure(reference)}`, target, met ? 'yes' : 'no']
  }
  const header = ['Measure', 'Waggle', 'Against', 'Target', 'Met']
  return [header, header.map(() => '---'), ...rows.map(cells)]
    .map((line) => `| ${line.join(' | ')} |`)
    .join('\n')
}
