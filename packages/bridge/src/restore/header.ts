import { Refusal } from '@waggle/core/errors'
import { parseJson } from '@waggle/core/json'
import { compareMigrations } from '@waggle/db/migrate'
import { z } from 'zod'
import { damaged } from './archive.ts'

export const FORMAT = 1

/** A backup's first line. The rows of each table follow, in this order. */
const headerSchema = z.object({
  waggleBackup: z.literal(FORMAT),
  takenAt: z.iso.datetime(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()), rows: z.int().min(0) })),
  /** The vault's key files, by name. */
  keys: z.record(z.string().regex(/^[a-z]+\.key$/), z.string()),
  /** The file of ACP agents and stdio connectors. */
  configuration: z.string().nullable(),
})

export type Header = z.output<typeof headerSchema>

export interface Summary {
  takenAt: string
  rows: number
}

export type OnProgress = (done: number, total: number) => void

export const summaryOf = ({ takenAt, tables }: Header): Summary => ({
  takenAt,
  rows: tables.reduce((sum, { rows }) => sum + rows, 0),
})

/** Turns counts of rows, as they pass, into progress. */
export function rowCounter(header: Header, onProgress: OnProgress): (rows: number) => void {
  const total = summaryOf(header).rows
  let done = 0
  return (rows) => {
    done += rows
    onProgress(done, total)
  }
}

export function parseHeader(line: string): Header {
  const given = parseJson(line)
  if (z.object({ waggleBackup: z.number().gt(FORMAT) }).safeParse(given).success)
    throw new Refusal(
      'conflict',
      'This backup was written by a newer release of Waggle. Nothing was changed.',
    )
  const { data } = headerSchema.safeParse(given)
  if (!data) throw damaged()
  compareMigrations(data.migrations, 'backup')
  return data
}
