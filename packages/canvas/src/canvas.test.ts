import { sha256Hex } from '@waggle/core/ids'
import { expect, test } from 'vitest'
import { idOf, sample } from '../../../tests/support/canvas-sample.ts'
import { markdownNodes } from '../../../tests/support/markdown.ts'
import { MAX_CANVAS_BYTES, renderCanvas, verifyCanvas } from './index.ts'

const section = (markdown, number) => markdown.split(/^## /m)[number]
const failures = (canvas) =>
  verifyCanvas(canvas).checks.flatMap(({ id, status }) => (status === 'failed' ? id : []))

test('has the twelve sections, and ends with the hash of all that comes before', () => {
  const { markdown, contentHash } = renderCanvas(sample())
  expect(markdown.match(/^## .*/gm).map((line) => line.slice(3))).toEqual([
    '1. Charter and data boundary',
    '2. Phase and human-gate state',
    '3. Participant roster',
    '4. Evidence register',
    '5. Artifact register',
    '6. Critic findings and remediation',
    '7. Typed handoff queue',
    '8. Decisions, assumptions, and risks',
    '9. Prototypes and tests',
    '10. KPI ownership',
    '11. Final report and recovery playbook',
    '12. Index integrity',
  ])
  expect(section(markdown, 1)).toContain('navigation, not proof')
  const [body, last] = markdown.split('Content hash: ')
  expect([sha256Hex(body), last]).toEqual([contentHash, `\`sha256:${contentHash}\`\n`])
})

test('a row says how firm it is, and a kind that has been begun is no longer planned', () => {
  const records = sample()
  const { markdown } = renderCanvas(records)
  expect(section(markdown, 9)).toContain(
    '| draft | Plain words | awaiting review, revision 2 | 3 of 4 nodes |',
  )
  expect(section(markdown, 9).match(/.*planned.*/g)).toEqual(['| test-report | planned | Not begun |'])
  expect(section(markdown, 11)).toContain('| recovery-playbook | observed in chat | Plain words |')
  expect(section(markdown, 6)).toContain('revised in revision 2; not yet passed')
  expect(section(markdown, 8)).toMatch(/Blocked gate.*\n.*Missing artifact \| test-report.*\n.*Open draft/)
  expect(section(markdown, 7)).toContain('unsupported')

  Object.assign(records.artifacts[0], { status: 'final', flagged: true })
  expect(section(renderCanvas(records).markdown, 10)).toContain('| final, flagged after a withdrawal |')
  records.artifacts[0].status = 'retired'
  expect(section(renderCanvas(records).markdown, 9)).toContain('| storyboard | planned |')
})

test('the order in which unordered records arrive changes nothing', () => {
  const [one, other] = [sample({ size: 5 }), sample({ size: 5 })]
  for (const list of [other.artifacts, other.roster, other.plannedKinds]) list.reverse()
  expect(renderCanvas(other)).toEqual(renderCanvas(one))
})

test.each([
  ['cites evidence gone', ({ artifacts }) => artifacts[0].evidenceIds.push('gone')],
  ['cites evidence gone', ({ handoffs }) => handoffs[0].evidenceIds.push('gone')],
  ['artifact gone is named', ({ handoffs }) => handoffs[0].artifactIds.push('gone')],
  ['artifact gone is named', ({ reviews }) => Object.assign(reviews[0], { artifactId: 'gone' })],
  ['mood-board is not a registered kind', ({ plannedKinds }) => plannedKinds.push('mood-board')],
])('refuses: %s', (message, spoil) => {
  const records = sample()
  spoil(records)
  expect(() => renderCanvas(records)).toThrow(message)
})

test.each([
  '![x](https://a.test/p.png) [x](https://a.test) <https://a.test> [^1]',
  'www.example.test',
  'see https://example.test',
  'lena@example.test',
  'buzz://message?channel=1&id=2',
  '@everyone #general :smile: ||hidden||',
  'a | b \\| c \\\\| d \\',
  'one\n\n## 13. More\r- [ ] x\u2028---',
  '`artifact:forged` `` ``` `',
  '**bold** _it_ ~~gone~~ <b>&amp;</b> #',
  '\u202Eright to left\0',
])("users' text stays text in Buzz Desktop: %j", (words) => {
  const shapeOf = (nodes) => nodes.flatMap(({ type }) => (['text', 'inlineCode'].includes(type) ? [] : type))
  const records = sample({ words, size: 2 })
  const { markdown } = renderCanvas(records)
  const nodes = markdownNodes(markdown)
  expect(shapeOf(nodes)).toEqual(shapeOf(markdownNodes(renderCanvas(sample({ size: 2 })).markdown)))
  // Desktop's own plug-ins look for these in text nodes, after parsing.
  const prose = nodes.filter(({ type }) => type === 'text').map(({ value }) => value)
  expect(prose.filter((value) => /\|\||[@#\u202E\0]|:\w+:|:\/\//.test(value))).toEqual([])
  const visible = (value) => value.replace(/[\s\u202E\0]/g, '')
  const cells = nodes
    .filter(({ type }) => type === 'tableCell')
    .map(({ children }) => visible(children[0].value))
  expect(cells).toContain(visible(words))
  expect(failures({ markdown, records })).toEqual([])
})

test.each([
  ['many records', { size: 1000, evidence: 100_000 }],
  ['long text', { size: 300, words: '🐝'.repeat(5000) }],
  ['text that grows when it is escaped', { size: 300, words: `${'`'.repeat(100)}${'|'.repeat(5000)}` }],
])('stays under 64 KiB with %s, and says what it left out', (_, options) => {
  const records = sample(options)
  const { markdown, omittedRows } = renderCanvas(records)
  expect(Buffer.byteLength(markdown)).toBeLessThan(MAX_CANVAS_BYTES)
  expect(Buffer.byteLength(markdown)).toBeGreaterThan(MAX_CANVAS_BYTES * 0.8)
  const notices = [...markdown.matchAll(/Summarised to fit the Canvas: (\d+) of ([\d,]+) rows/g)]
  expect(
    notices.reduce((sum, [, shown, all]) => sum + Number(all.replaceAll(',', '')) - Number(shown), 0),
  ).toBe(omittedRows)
  expect(section(markdown, 4)).toContain('Summarised')
  expect(section(markdown, 5)).toContain('| test-report | planned |')
  expect(failures({ markdown, records })).toEqual([])
})

test('each check fails for its own fault, and the round trip is not run without a copy', () => {
  const records = sample()
  const { markdown, contentHash } = renderCanvas(records)
  const good = { markdown, contentHash, records }
  expect(verifyCanvas(good).checks.map(({ status }) => status)).toEqual([
    'passed',
    'passed',
    'passed',
    'not_run',
    'passed',
  ])
  for (const retrieved of [markdown, `${markdown}\n`, markdown.trimEnd()])
    expect(failures({ ...good, retrieved })).toEqual([])
  for (const retrieved of ['', 'null\n', `${markdown}\n\n`, markdown.replace('draft', 'final')])
    expect(failures({ ...good, retrieved })).toEqual(['round_trip'])

  const edited = (from, to) => failures({ ...good, markdown: markdown.replace(from, to) })
  expect(edited('draft', 'final')).toEqual(['content_hash', 'drift'])
  expect(edited('## 7. Typed', '## 7. Untyped')).toEqual(['content_hash', 'sections', 'drift'])
  expect(edited('artifact:a0', 'artifact:a9')).toEqual(['content_hash', 'links', 'drift'])
  expect(failures({ ...good, contentHash: idOf(1) })).toEqual(['content_hash'])
  expect(failures({ ...good, records: { ...records, receipts: [] } })).toEqual(['links', 'drift'])
  expect(verifyCanvas({ ...good, records: { ...records, measures: [] } })).toMatchObject({
    ok: false,
    checks: { 4: { status: 'failed', detail: expect.stringContaining('10. KPI ownership') } },
  })
  expect(failures({ ...good, markdown: '' })).toEqual(['content_hash', 'sections', 'links', 'drift'])
})
