import { readInProcess } from '@waggle/design/read-apart'
import { expect, test } from 'vitest'

const BUILT = new URL('../../apps/cli/dist/lib/file-reader.js', import.meta.url)
const read = (name, text, allowance) =>
  readInProcess(BUILT, [name, Buffer.from(text), {}], { megabytes: 500, seconds: 100, ...allowance })

test("a file's passages, or its refusal, come back from the process that reads it", async () => {
  expect(await read('a.txt', 'We waited.')).toMatchObject({ passages: [{ body: 'We waited.' }] })
  await expect(read('a.json', '['.repeat(65) + ']'.repeat(65))).rejects.toMatchObject({
    name: 'Refusal',
    message: expect.stringContaining('nesting over 64 deep'),
  })
})

test.each([
  ['memory', 'a.json', `[${'{},'.repeat(3_000_000)}{}]`, { megabytes: 50 }],
  // Putting accents in their normal order takes time in the square of their number.
  ['time', 'a.txt', `a${'\u0301\u0316'.repeat(2_000_000)}`, { seconds: 0.5 }],
])('a file that takes too much %s is refused', async (_, name, text, allowance) => {
  await expect(read(name, text, allowance)).rejects.toMatchObject({
    code: 'too_large',
    message: expect.stringContaining('seconds to read'),
  })
})
