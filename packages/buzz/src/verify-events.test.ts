import { signSchnorr } from 'tiny-secp256k1'
import { expect, test } from 'vitest'
import { createSigner, generateSecretKey } from './signer.ts'
import { verifyEvents } from './verify-events.ts'

test.each([5, 200])('a batch of %i gets a verdict for each event, in order', async (size) => {
  const signer = createSigner()
  const other = signer.sign({ kind: 9, created_at: 1, tags: [], content: 'other' })
  const changes = [
    {},
    { content: 'changed' },
    { sig: other.sig },
    { pubkey: 'f'.repeat(64) },
    { id: other.id, sig: other.sig },
  ]
  const events = Array.from({ length: size }, (_, index) => ({
    ...signer.sign({ kind: 9, created_at: 1, tags: [], content: `${index}` }),
    ...changes[index % changes.length],
  }))
  const expected = events.map((event, index) => (index % changes.length === 0 ? event : null))
  const [forwards, backwards] = await Promise.all([verifyEvents(events), verifyEvents(events.toReversed())])
  expect(forwards).toEqual(expected)
  expect(backwards).toEqual(expected.toReversed())
})

test('an event that has been verified vouches for no altered copy', async () => {
  const event = createSigner().sign({ kind: 9, created_at: 1, tags: [], content: 'genuine' })
  const copies = [
    { ...event, content: 'altered' },
    { ...event, pubkey: createSigner().pubkey },
    { ...event, sig: '0'.repeat(128) },
  ]
  await verifyEvents([event])
  expect(await verifyEvents([...copies, event])).toEqual([null, null, null, event])
})

test.each([1, 20])(
  'signing the id of a message in the name of another gains nothing, in a batch of %i',
  async (size) => {
    const forgerKey = generateSecretKey()
    const event = createSigner().sign({ kind: 9, created_at: 1, tags: [], content: 'never signed' })
    const sig = Buffer.from(
      signSchnorr(Buffer.from(event.id, 'hex'), Buffer.from(forgerKey, 'hex')),
    ).toString('hex')
    const bait = { ...event, pubkey: createSigner(forgerKey).pubkey, sig }
    await verifyEvents(Array.from({ length: size }, () => ({ ...bait })))
    expect(await verifyEvents([{ ...event, sig }])).toEqual([null])
  },
)
