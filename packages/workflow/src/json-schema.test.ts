import { expect, test } from 'vitest'
import { schemaProblem, valueProblem } from './json-schema.ts'

const text = (pattern) => ({ type: 'string', pattern })

test('a pattern that would backtrack for ever gets its verdict', () => {
  expect(valueProblem(text('^(a+)+$'), `${'a'.repeat(200)}!`)).toContain('must match pattern')
  expect(valueProblem(text('^(a+)+$'), 'a'.repeat(200))).toBeNull()
})

test('each pattern of a schema keeps its own meaning, and is not anchored', () => {
  const schema = { properties: { order: text('A-\\d+'), name: text('^\\p{Lu}\\S+$') } }
  expect(valueProblem(schema, { order: 'see A-1', name: 'Ängel' })).toBeNull()
  expect(valueProblem(schema, { order: 'see A-1', name: 'see A-1' })).toContain('/name')
})

test.for(['^(?=a)', '(?<!a)b', '(a)\\1'])('%s is refused, since it needs backtracking', (pattern) => {
  expect(schemaProblem(text(pattern))).toContain('is not a valid JSON Schema')
})

test('a schema that doubles its work at each reference is interrupted, and passes nothing', () => {
  const level = (depth) => ({ $ref: `#/$defs/${depth}` })
  const doublings = Array.from({ length: 50 }, (_, depth) => ({
    allOf: [level(depth + 1), level(depth + 1)],
  }))
  expect(valueProblem({ $defs: { ...doublings, 50: text('a') }, ...level(0) }, 'a')).toContain('timed out')
})
