import { isRefusal } from '@waggle/core/errors'
import fc from 'fast-check'
import { test } from 'vitest'
import { AWKWARD } from '../support/awkward.ts'

const seed = Number(process.env.PROPERTY_SEED ?? 1)
const numRuns = Number(process.env.PROPERTY_RUNS ?? 40)

/** Checks `predicate` over generated inputs. PROPERTY_SEED and PROPERTY_RUNS choose which, and how many. */
export const forAll = (arbitraries, predicate) =>
  fc.assert(
    fc.asyncProperty(...arbitraries, async (...inputs) => void (await predicate(...inputs))),
    { seed, numRuns },
  )

export function property(name, arbitraries, predicate) {
  test(name, { timeout: 120_000 + numRuns * 500 }, () => forAll(arbitraries, predicate))
}

/** Text of the given pieces, awkward ones and arbitrary characters, halves of surrogate pairs included. */
export const textOf = (...pieces) =>
  fc.string({
    size: 'small',
    unit: fc.oneof(
      { weight: 8, arbitrary: fc.constantFrom(' ', '\n', ...pieces) },
      fc.constantFrom(...AWKWARD, '\0', '\uD800'),
      fc.string({ unit: 'binary', maxLength: 3 }),
    ),
  })

export const hex64 = fc
  .uint8Array({ minLength: 32, maxLength: 32 })
  .map((bytes) => Buffer.from(bytes).toString('hex'))

/** The text with some stretches cut out and others put in. */
export const damaged = (text, insertion) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(12), insertion), { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce((rest, [at, cut, put]) => rest.slice(0, at) + put + rest.slice(at + cut), text),
    )

/** The result, or null for a refusal. Any other error fails the test. */
export async function unlessRefused(work) {
  try {
    return await work()
  } catch (error) {
    if (isRefusal(error)) return null
    throw error
  }
}

export const pathsIn = (value) =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, child]) => [
        [key],
        ...pathsIn(child).map((path) => [key, ...path]),
      ])
    : []

/** A copy with the value at one of its paths. */
export function withValue(source, place, value) {
  const copy = structuredClone(source)
  const paths = pathsIn(copy)
  const path = paths[place % paths.length]
  path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value
  return copy
}
