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
