import { randomUUID } from 'node:crypto'
import { createWriteStream, existsSync } from 'node:fs'
import { open, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { pipeline as connect, type Duplex, Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { constants, createGunzip, createGzip } from 'node:zlib'
import { Refusal } from '@waggle/core/errors'
import { Decrypter, Encrypter, generateX25519Identity, identityToRecipient } from 'age-encryption'

// A backup is gzipped lines in an age file, whose authentication shows any change and any missing end.

export type Lock = { passphrase: string } | { recipient: string }
export type Key = { passphrase: string } | { identity: string }

const MIN_PASSPHRASE_LENGTH = 12
const NEWLINE = 10

const toWeb = (stream: Readable): ReadableStream => Readable.toWeb(stream) as ReadableStream
const fromWeb = (stream: ReadableStream): Readable =>
  Readable.from(stream as unknown as AsyncIterable<Buffer>)

/** An error on either side reaches whoever reads the result. */
const through = (source: Readable, transform: Duplex): Readable => connect(source, transform, () => {})

export async function generateBackupKey(): Promise<{ identity: string; recipient: string }> {
  const identity = await generateX25519Identity()
  return { identity, recipient: await identityToRecipient(identity) }
}

export function encrypterFor(lock: Lock): Encrypter {
  const encrypter = new Encrypter()
  if ('passphrase' in lock) {
    if (lock.passphrase.length < MIN_PASSPHRASE_LENGTH) {
      throw new Refusal(
        'invalid',
        `A backup holds every secret, so it needs a passphrase of at least ${MIN_PASSPHRASE_LENGTH} characters, or --recipient.`,
      )
    }
    encrypter.setPassphrase(lock.passphrase)
    return encrypter
  }
  try {
    encrypter.addRecipient(lock.recipient)
    return encrypter
  } catch {
    throw new Refusal('invalid', 'The recipient is not an age public key. `waggle backup-key` makes one.')
  }
}

export function assertUnused(path: string): void {
  if (existsSync(path)) throw new Refusal('conflict', `${path} exists. Choose another name.`)
}

/** The file appears only once it is whole and on disk. */
export async function writeArchive(
  path: string,
  encrypter: Encrypter,
  content: AsyncIterable<Buffer>,
): Promise<void> {
  const aside = `${path}.${randomUUID()}.partial`
  try {
    const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 65_536 })
    await pipeline(
      fromWeb(await encrypter.encrypt(toWeb(through(Readable.from(content, { objectMode: false }), gzip)))),
      createWriteStream(aside, { flags: 'wx', mode: 0o600, flush: true }),
    )
    // Again, since writing can take minutes.
    assertUnused(path)
    await rename(aside, path)
    const folder = await open(dirname(path))
    await folder.sync().finally(() => folder.close())
  } finally {
    await rm(aside, { force: true })
  }
}

export const damaged = (): Refusal =>
  new Refusal('invalid', 'The backup is cut short, altered, or not a Waggle backup. Nothing was changed.')

export class ArchiveReader {
  #rest: Buffer = Buffer.alloc(0)

  private constructor(private readonly chunks: AsyncIterator<Buffer>) {}

  static async open(path: string, key: Key): Promise<ArchiveReader> {
    const file = (await open(path)).createReadStream()
    try {
      const decrypter = new Decrypter()
      if ('passphrase' in key) decrypter.addPassphrase(key.passphrase)
      else decrypter.addIdentity(key.identity)
      const plain = fromWeb(await decrypter.decrypt(toWeb(file)))
      return new ArchiveReader(through(plain, createGunzip({ chunkSize: 65_536 }))[Symbol.asyncIterator]())
    } catch (error) {
      file.destroy()
      if (!/identity/.test(String(error))) throw damaged()
      throw new Refusal(
        'invalid',
        'That passphrase or identity does not open this backup, or its header is altered. Nothing was changed.',
      )
    }
  }

  async line(): Promise<string> {
    return (await buffer(this.lines(1))).toString()
  }

  /** The next lines, in pieces of any length. */
  async *lines(count: number, onLines: (count: number) => void = () => {}): AsyncGenerator<Buffer> {
    for (let left = count; left > 0; ) {
      const chunk = await this.#next()
      if (!chunk) throw damaged()
      const { end, lines } = measureLines(chunk, left)
      this.#rest = chunk.subarray(end)
      left -= lines
      onLines(lines)
      yield chunk.subarray(0, end)
    }
  }

  /** Only the end of the file shows that nothing is missing. */
  async assertEnded(): Promise<void> {
    if (await this.#next()) throw damaged()
  }

  async close(): Promise<void> {
    await this.chunks.return?.()
  }

  async #next(): Promise<Buffer | undefined> {
    if (this.#rest.length > 0) return this.#rest
    const { value } = await this.chunks.next().catch(() => Promise.reject(damaged()))
    return value
  }
}

/** How many lines end in the chunk, up to a limit, and where to cut it so as not to pass that limit. */
export function measureLines(
  chunk: Buffer,
  limit = Number.POSITIVE_INFINITY,
): { end: number; lines: number } {
  let lines = 0
  for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, at + 1)) {
    if (++lines === limit) return { end: at + 1, lines }
  }
  return { end: chunk.length, lines }
}
