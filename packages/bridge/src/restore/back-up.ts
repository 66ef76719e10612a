import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Keyring, SECRET_CLASSES } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { configurationFile, keysFolder, type Settings } from '@waggle/core/settings'
import { connect } from '@waggle/db'
import { hasLocalDatabase, openPostgres } from '@waggle/db/local'
import { type ReadTable, readSnapshot } from '@waggle/db/snapshot'
import { assertUnused, encrypterFor, type Lock, measureLines, writeArchive } from './archive.ts'
import { FORMAT, type Header, type OnProgress, rowCounter, type Summary, summaryOf } from './header.ts'

/** Writes the database as of one instant, with the keys that open it. Waggle can go on running. */
export async function backUp(
  settings: Settings,
  path: string,
  lock: Lock,
  onProgress: OnProgress = () => {},
): Promise<Summary> {
  const encrypter = encrypterFor(lock)
  assertUnused(path)
  if (!settings.DATABASE_URL && !hasLocalDatabase(settings))
    throw new Refusal(
      'not_found',
      `${settings.WAGGLE_DATA} holds no database. Set WAGGLE_DATA or DATABASE_URL.`,
    )

  const { url, close } = await openPostgres(settings)
  return readSnapshot(url, async (outline, read) => {
    const configuration = configurationFile(settings)
    const header: Header = {
      waggleBackup: FORMAT,
      ...outline,
      // After the snapshot: a key is on disk before anything is sealed to it.
      keys: await readKeys(url, keysFolder(settings)),
      configuration: existsSync(configuration) ? readFileSync(configuration, 'utf8') : null,
    }
    await writeArchive(path, encrypter, contentOf(header, read, rowCounter(header, onProgress)))
    return summaryOf(header)
  }).finally(close)
}

/** Refuses on a host that has only some of the keys, whose backup could not be used. */
async function readKeys(url: string, folder: string): Promise<Header['keys']> {
  const db = connect(url, 1)
  try {
    const inUse = await db.prisma.sealingKey.findMany({ select: { secretClass: true } })
    const classes = SECRET_CLASSES.filter((name) => inUse.some(({ secretClass }) => secretClass === name))
    await new Keyring(folder, classes).assertComplete(db)
    const files = classes.map((name) => `${name}.key`)
    return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]))
  } finally {
    await db.close()
  }
}

async function* contentOf(
  header: Header,
  read: ReadTable,
  count: (rows: number) => void,
): AsyncGenerator<Buffer> {
  yield Buffer.from(`${JSON.stringify(header)}\n`)
  for (const table of header.tables) {
    for await (const chunk of read(table)) {
      count(measureLines(chunk).lines)
      yield chunk
    }
  }
}
