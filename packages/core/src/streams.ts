import { Refusal } from './errors.ts'

/** Passes bytes on, and fails at the first one past the limit. `what` opens the refusal, as in "The request". */
export function byteLimit(maxBytes: number, what: string): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0
  return new TransformStream({
    transform(chunk, output): void {
      bytes += chunk.byteLength
      if (bytes > maxBytes) throw new Refusal('too_large', `${what} is over the limit of ${maxBytes} bytes.`)
      output.enqueue(chunk)
    },
  })
}

/** Null, with the rest unread, if there is more than that. */
export async function readAtMost(
  body: AsyncIterable<Uint8Array> | Uint8Array[],
  maxBytes: number,
): Promise<Buffer<ArrayBuffer> | null> {
  const chunks: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of body) {
    bytes += chunk.length
    if (bytes > maxBytes) return null
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}
