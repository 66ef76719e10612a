import { anchorOf, placementTags } from '@waggle/buzz'
import { splitText, toMessageParts } from '@waggle/buzz/message-text'
import { renderCanvas, verifyCanvas } from '@waggle/canvas'
import { canonicalJson, digestOf } from '@waggle/core/digest'
import fc from 'fast-check'
import { expect } from 'vitest'
import { sample } from '../support/canvas-sample.ts'
import { markdownNodes } from '../support/markdown.ts'
import { damaged, hex64, property, textOf } from './support.ts'

const json = fc.jsonValue({ stringUnit: 'binary' }).map((value) => JSON.parse(JSON.stringify(value)))

function withKeysReversed(value) {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(withKeysReversed)
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, child]) => [key, withKeysReversed(child)])
      .reverse(),
  )
}

property('canonical arguments lose nothing, and do not depend on the order of keys', [json], (value) => {
  expect(JSON.parse(canonicalJson(value))).toEqual(value)
  expect(digestOf(withKeysReversed(value))).toBe(digestOf(value))
})

const otherTags = fc.array(fc.array(fc.oneof(hex64, fc.constantFrom('e', 'p', '', 'root', 'mention'))))

property(
  'a reply is read back where it was placed, among any other tags',
  [hex64, fc.option(hex64), otherTags],
  (root, parent, others) => {
    const anchor = parent && { root, parent }
    const tags = [...others, ...placementTags('channel', anchor)]
    expect(anchorOf({ tags })).toEqual(anchor)
    if (anchor)
      expect(anchorOf({ tags: placementTags('channel', { root, parent: root }) })).toEqual({
        root,
        parent: root,
      })
  },
)

property(
  'the parts of a reply each fit, and join back into it',
  [textOf('word', '\n\n', '👩🏽‍🔧', '🇯🇵'), fc.integer({ min: 4, max: 40 })],
  (given, maxBytes) => {
    const text = given.toWellFormed()
    const parts = splitText(text, maxBytes)
    expect(parts.join('')).toBe(text)
    for (const part of parts) {
      expect(part.isWellFormed() && part !== '').toBe(true)
      expect(Buffer.byteLength(part)).toBeLessThanOrEqual(maxBytes)
    }
  },
)

property(
  'no reply shows an image, or loses more than its marks',
  [textOf('![', '!', '[a]', '](u)', '(u)', '[a]: u\n', '`', '\\', '    ', '> ', '|')],
  (text) => {
    const parts = toMessageParts(text)
    expect(parts.flatMap(markdownNodes).filter(({ type }) => type.startsWith('image'))).toEqual([])
    expect(parts.join('').replaceAll('!', '')).toBe(text.toWellFormed().replace(/[!\0]/g, ''))
  },
)

property(
  'a Canvas comes back from UTF-8 and verifies, whatever its records say',
  [textOf('word', '`', '|', '\\', '## ', '`project:x`'), fc.nat(3)],
  (words, size) => {
    const records = sample({ words, size })
    const canvas = renderCanvas(records)
    const content = Buffer.from(canvas.markdown).toString()
    const { checks } = verifyCanvas({ ...canvas, retrieved: content, records })
    expect(checks.filter(({ status }) => status !== 'passed')).toEqual([])
  },
)

const records = sample()
const { markdown: rendered } = renderCanvas(records)

property('any change to a Canvas is noticed', [damaged(rendered, textOf('`', '## ', '|'))], (markdown) => {
  expect(verifyCanvas({ markdown, records }).ok).toBe(markdown === rendered)
})
