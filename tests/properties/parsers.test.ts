import { readFileSync } from 'node:fs'
import { runInNewContext } from 'node:vm'
import { verifyAuditExport } from '@waggle/access'
import { eventReferenceSchema, Kind } from '@waggle/buzz'
import { parseYamlOrJson } from '@waggle/core/documents'
import { measureJson, parseJson } from '@waggle/core/json'
import { redact } from '@waggle/core/secrets'
import { isQuotedFrom } from '@waggle/design'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readDecision, readGateDecision, readReport } from '../../packages/bridge/src/asks/decision-words.ts'
import { searchSchema } from '../../packages/bridge/src/operations/search.ts'
import { linksIn } from '../../packages/canvas/src/text.ts'
import { wrap } from '../../packages/design/src/diagrams/wrap.ts'
import { ELSEWHERE, eraserOf } from '../../packages/design/src/evidence/eraser.ts'
import { searchQueryOf, wordingOf } from '../../packages/design/src/evidence/words.ts'
import { columnsOf } from '../../packages/design/src/import/columns.ts'
import { turnOf } from '../../packages/design/src/import/prose.ts'
import { checkClaims } from '../../packages/team/src/claims/check-claims.ts'
import { parseManifest } from '../../packages/workflow/src/connectors/manifest.ts'
import { parseWorkflow } from '../../packages/workflow/src/definition/parse-workflow.ts'
import { verifyReceipt } from '../../packages/workflow/src/receipts/verify-receipt.ts'
import { damaged, hex64, property, textOf, unlessRefused } from './support.ts'

const WORDS = textOf(
  'approve',
  'Approved',
  'deny',
  "don't",
  'not',
  '@bot ',
  '?',
  '.',
  ':',
  '>',
  '✅',
  '❌',
  'done',
  'Declined',
  '*',
)
const said = (content) => ({ kind: Kind.message, content })

property('only the bare word approves', [fc.array(WORDS, { minLength: 10 })], (texts) => {
  for (const text of texts) {
    const bare = text
      .trim()
      .replace(/^@bot /, '')
      .trim()
      .toLowerCase()
    expect(readDecision(said(text), 'bot') === 'approved').toBe(
      ['approve', 'approved', 'approve.', 'approved.', '✅'].includes(bare),
    )
    expect(readDecision(said(`${text} approve?`), 'bot')).not.toBe('approved')
    expect(readGateDecision(`not ${text}`, 'bot')).toBeNull()
    expect(readGateDecision(`deny: ${text}`, 'bot')?.decision).not.toBe('approved')
    expect(readReport(`@bot **Declined**: ${text}`)).toBe('declined')
  }
})

const depthOf = (value) =>
  typeof value === 'object' && value ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0

property(
  'JSON is measured as deep as it is, and read alike as YAML',
  [fc.jsonValue({ stringUnit: fc.constantFrom('"', '\\', '[', '}', ',', 'a') })],
  (value) => {
    const text = JSON.stringify(value)
    expect(measureJson(text).depth).toBe(depthOf(value))
    expect(parseYamlOrJson(text)).toEqual(parseJson(text))
  },
)

const YAML = textOf(
  '{{',
  '}}',
  '{% if',
  '%}',
  ' | ',
  'steps.',
  '&a ',
  '*a',
  '- ',
  ': ',
  '[',
  '$ref: ',
  'type: ',
  '1e999',
)
const example = (path) => readFileSync(new URL(`../../examples/${path}`, import.meta.url), 'utf8')

for (const [path, parse] of [
  ['workflows/refund.yaml', parseWorkflow],
  ['connectors/orders.yaml', parseManifest],
]) {
  const whole = example(path)
  property(
    `a damaged ${path} is refused, or reads the same once stored`,
    [damaged(whole, YAML)],
    async (source) => {
      const parsed = await unlessRefused(() => parse(source))
      if (parsed) expect(parse(JSON.stringify(parsed))).toEqual(parsed)
    },
  )
}

property('no stray JSON passes for a receipt or an audit log', [fc.json()], async (text) => {
  expect(await unlessRefused(() => verifyReceipt(text))).toBeNull()
  expect(await verifyAuditExport([text], {})).toMatchObject({ isIntact: false })
})

property(
  'a reference is read as a whole id or not at all',
  [textOf('buzz://message?id=', 'note1', 'nostr:', 'a'.repeat(32)), hex64],
  (text, id) => {
    expect(eventReferenceSchema.safeParse(text).data ?? id).toMatch(/^[0-9a-f]{64}$/)
    expect(
      eventReferenceSchema.parse(
        `buzz://message?channel=${encodeURIComponent(text.toWellFormed().slice(0, 50).toWellFormed())}&id=${id}`,
      ),
    ).toBe(id)
    expect(searchSchema.safeParse(id).success).toBe(true)
  },
)

property(
  'an id or a quotation in a reply is always checked',
  [textOf('word', '>', '*', '('), hex64],
  async (around, id) => {
    const reply = `"We waited for three weeks" ${id} ${around}`
    const { references, misquotations } = await checkClaims(null, null, reply, [])
    expect(references).toContainEqual({ id, resolvesTo: null })
    expect(misquotations).toContain('We waited for three weeks')
  },
)

const words = fc.array(fc.constantFrom('we', 'waited', 'Café', "don't", '3.5', '新'), { minLength: 3 })

property(
  'copied words are found, and erased, whatever lies around them',
  [words, textOf('other', '"', '…')],
  (copied, around) => {
    const body = copied.join(' ')
    const text = `${around} ${copied.join(', ').toUpperCase()} ${around}`
    expect(isQuotedFrom(body, text)).toBe(true)
    expect(wordingOf(eraserOf([body], ELSEWHERE)(text))).not.toContain(wordingOf(body))
  },
)

const LONG_RUNS = {
  decisions: (text) => [readDecision(said(text), 'bot'), readGateDecision(text, 'bot'), readReport(text)],
  secrets: redact,
  claims: (text) => checkClaims(null, null, text, []),
  transcripts: turnOf,
  columns: (text) =>
    columnsOf({ headings: [{ name: 'a', question: '', importId: '' }], rows: [{ cells: [text] }] }, {}),
  'Canvas links': linksIn,
  searches: searchQueryOf,
  diagrams: (text) => wrap(text, 20, 3),
}

// Each takes milliseconds, or minutes if its time grows with the square of the length. The limit only ends such a run.
test.each(Object.entries(LONG_RUNS))(
  'the reader of %s gets through half a megabyte of one thing',
  (_, read) => {
    for (const [opening, unit] of [
      ['A', ' '],
      ['>', ' '],
      ['', '>\r'],
      ['', 'eyJ-'],
      ['', 'a'],
      ['approve:', '` '],
    ]) {
      const text = `${opening}${unit.repeat(500_000 / unit.length)}"`
      expect(() => runInNewContext('read(text)', { read, text }, { timeout: 60_000 })).not.toThrow()
    }
  },
)
