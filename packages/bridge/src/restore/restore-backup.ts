import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { configurationFile, keysFolder, type Settings } from '@waggle/core/settings'
import { openPostgres } from '@waggle/db/local'
import { loadSnapshot } from '@waggle/db/snapshot'
import { ArchiveReader, type Key } from './archive.ts'
import { type Header, type OnProgress, parseHeader, rowCounter, type Summary, summaryOf } from './header.ts'
import { holdEverything } from './hold.ts'

async function withBackup(
  path: string,
  key: Key,
  use: (header: Header, reader: ArchiveReader) => Promise<void>,
): Promise<Summary> {
  const reader = await ArchiveReader.open(path, key)
  try {
    const header = parseHeader(await reader.line())
    await use(header, reader)
    return summaryOf(header)
  } finally {
    await reader.close()
  }
}

/** Reads a backup to its end, and refuses one that this release could not restore. It needs no database. */
export function checkBackup(path: string, key: Key, onProgress: OnProgress = () => {}): Promise<Summary> {
  return withBackup(path, key, async (header, reader) => {
    for await (const _rows of reader.lines(summaryOf(header).rows, rowCounter(header, onProgress)));
    await reader.assertEnded()
  })
}

/** Fills an unused database from a backup, all or nothing, and leaves every tenant paused. */
export async function restoreBackup(
  settings: Settings,
  path: string,
  key: Key,
  onProgress: { checking?: OnProgress; loading?: OnProgress } = {},
): Promise<Summary> {
  // First, so that a bad file does not even create a data folder.
  await checkBackup(path, key, onProgress.checking)
  const { url, close } = await openPostgres(settings)
  return withBackup(path, key, (header, reader) => {
    const count = rowCounter(header, onProgress.loading ?? (() => {}))
    return loadSnapshot(
      url,
      header,
      ({ rows }) => reader.lines(rows, count),
      async (run) => {
        await reader.assertEnded()
        await holdEverything(run, header.takenAt)
        // Before the commit: a database without its keys is useless, and spare keys harm nothing.
        restoreFiles(settings, header)
      },
    )
  }).finally(close)
}

/** Adds to what is there, and replaces nothing: the keys folder often outlives its database. */
function restoreFiles(settings: Settings, { keys, configuration }: Header): void {
  mkdirSync(keysFolder(settings), { recursive: true, mode: 0o700 })
  for (const [name, text] of Object.entries(keys)) {
    const file = join(keysFolder(settings), name)
    const present = existsSync(file) ? readFileSync(file, 'utf8') : ''
    const missing = text.split('\n').filter((line) => !present.includes(line))
    const gap = /[^\n]$/.test(present) ? '\n' : ''
    if (missing.length > 0)
      appendFileSync(file, `${gap}${missing.join('\n')}\n`, { mode: 0o600, flush: true })
  }
  const file = configurationFile(settings)
  if (configuration === null || existsSync(file)) return
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, configuration, { mode: 0o600, flush: true })
}
