import { expect, test } from 'vitest'
import { z } from 'zod'
import { parseYamlOrJson } from './documents.ts'
import { parseOrRefuse } from './errors.ts'

const schema = z.strictObject({ name: z.string(), limit: z.int() })
const read = (text) => parseOrRefuse(schema, parseYamlOrJson(text), 'Not valid.')

test.each(['\n', '\r\n', '\r'])('lines can end in %j', (end) => {
  expect(read(['# A comment', 'name: a', 'limit: 2'].join(end))).toEqual({ name: 'a', limit: 2 })
})

test.each([
  ['```yaml\nname: a\nlimit: 2\n```', 'Remove the ``` lines'],
  ['name:\u00A0a\nlimit: 2', 'no-break spaces'],
  ['name: a\nlimit: "2"', 'limit: must be a number, without quotation marks'],
  ['name:\nlimit: 2', 'name: is empty'],
  ['', '(top level): is empty'],
])('the refusal of %j names its cause', (text, cause) => {
  expect(() => read(text)).toThrow(cause)
})

const doubling = (open, close) =>
  [
    'a0: &a0 {x: 1}',
    ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} ${open}*a${n}, *a${n}${close}`),
  ].join('\n')

test.each([
  ['aliases that double', doubling('[', ']'), 'aliases that number over'],
  ['merges that double', doubling('{<<: [', ']}'), 'aliases that number over'],
  ['a long text used often', `- &a ${'x'.repeat(100_000)}\n${'- *a\n'.repeat(50)}`, 'stand for over'],
  ['an alias inside itself', 'a: &a [*a, *a]', 'inside itself at line 1, column 8'],
  ['a million brackets', '['.repeat(1_000_000), 'nesting over 64 deep'],
  ['a million closing brackets', ']'.repeat(1_000_000), 'unexpected token'],
  ['a repeated key', 'a: 1\nb: 2\na: 3', 'duplicate key at line 3'],
  ['two documents', 'a: 1\n---\na: 2', 'a second document'],
])('a file with %s is refused', (_, text, cause) => {
  expect(() => parseYamlOrJson(text)).toThrow(cause)
})

test('each of 5,000 members can share one list of actions', () => {
  const members = parseYamlOrJson(`- &member {actions: [a, b]}\n${'- {<<: *member, role: c}\n'.repeat(5000)}`)
  expect(members.at(5000)).toEqual({ actions: ['a', 'b'], role: 'c' })
})
