import { toMessageParts } from '@waggle/buzz/message-text'
import { renderCanvas } from '@waggle/canvas'
import { createLog } from '@waggle/core/log'
import { readSettings } from '@waggle/core/settings'
import { artifactCsv, artifactSvg, deckHtml, reportHtml } from '@waggle/design/exports'
import { KINDS, kindOf } from '@waggle/design/practice'
import { Parser } from 'htmlparser2'
import Papa from 'papaparse'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { print } from '../../apps/cli/src/output.ts'
import { callHttp } from '../../packages/workflow/src/connectors/call-http.ts'
import { render, renderInputs } from '../../packages/workflow/src/definition/templates.ts'
import { AWKWARD } from '../support/awkward.ts'
import { sample } from '../support/canvas-sample.ts'
import { SAMPLE_FACTS, sampleArtifact, sampleRecords } from '../support/design-samples.ts'
import { filesIn, scratchFolder } from '../support/folders.ts'
import { markdownNodes } from '../support/markdown.ts'

/** The names of elements and attributes, and the marks of comments. */
function vocabularyOf(markup) {
  const names = new Set()
  new Parser({
    onopentag: (tag, attributes) =>
      ['', ...Object.keys(attributes)].map((name) => names.add(`${tag} ${name}`)),
    oncomment: () => names.add('comment'),
  }).end(markup)
  return [...names]
}

test.each([
  [
    'diagrams',
    (texts) => KINDS.map((kind) => artifactSvg(sampleArtifact(kind, { texts }), SAMPLE_FACTS)).join(''),
  ],
  ['the report', (texts) => reportHtml(sampleRecords({ texts }))],
  ['the deck', (texts) => deckHtml(sampleRecords({ texts }))],
])('awkward text adds no markup to %s', (_, draw) => {
  const plain = vocabularyOf(draw(AWKWARD.map((text) => text.replace(/[^\w ]/g, 'x'))))
  const drawn = draw(AWKWARD)
  expect(vocabularyOf(drawn).filter((name) => !plain.includes(name))).toEqual([])
  expect(drawn).not.toMatch(/[^\P{Cc}\t\n]|\uFFFF|<script>alert/u)
})

describe.each(AWKWARD.map((text) => [JSON.stringify(text), text]))('%s', (_, text) => {
  test('in a Canvas and a reply', () => {
    const shapeOf = (words) =>
      markdownNodes(renderCanvas(sample({ words })).markdown).flatMap(({ type }) =>
        ['text', 'inlineCode'].includes(type) ? [] : type,
      )
    expect(shapeOf(text)).toEqual(shapeOf('Plain'))
    expect(
      toMessageParts(text)
        .flatMap(markdownNodes)
        .map(({ type }) => type),
    ).not.toContain('image')
  })

  test('in a CSV cell', () => {
    const csv = artifactCsv(sampleArtifact(kindOf('persona-set'), { texts: [text] }), SAMPLE_FACTS)
    const [header, ...rows] = Papa.parse(csv.trimEnd(), { delimiter: ',', newline: '\r\n' }).data
    for (const row of rows) {
      expect(row).toHaveLength(header.length)
      expect(row[2]).toBe(/^[=+@\t-]/.test(text) ? `'${text}` : text)
    }
  })

  test('in a template', () => {
    const scope = { message: { text }, requester: { role: 'lead' } }
    expect(render('<{{ message.text }}>', scope)).toBe(`<${text}>`)
    expect(renderInputs({ list: ['{{ message.text }}'] }, scope)).toEqual({ list: [text] })
  })

  test("in a connector's path, query and body, and never in its headers", async () => {
    const requests = []
    const network = { fetch: async (url, init) => requests.push(new Request(url, init)) && new Response() }
    for (const method of ['GET', 'POST']) {
      const call = {
        manifest: { transport: {} },
        action: { method, path: '/orders/{id}' },
        args: { id: text, note: text },
      }
      await callHttp(network, 'https://shop.test/v1', call)
    }
    const [read, write] = requests
    const { origin, pathname, searchParams, hash } = new URL(read.url)
    expect([origin, hash, ...pathname.split('/').map(decodeURIComponent)]).toEqual([
      'https://shop.test',
      '',
      '',
      'v1',
      'orders',
      text,
    ])
    expect([...searchParams]).toEqual([['note', text]])
    expect(await write.json()).toEqual({ note: text })
    expect([...write.headers.keys()]).toEqual(['accept', 'content-type', 'user-agent'])
  })

  test('in the log and at a terminal', () => {
    const WAGGLE_DATA = scratchFolder()
    createLog(readSettings({ WAGGLE_DATA, WAGGLE_LOG_LEVEL: 'silent' }), 'test').failure(
      'failed',
      new Error(text),
      { text },
    )
    const lines = Object.values(filesIn(WAGGLE_DATA)).join('').trimEnd().split('\n')
    expect(lines.map((line) => JSON.parse(line).fields)).toEqual([{ text }])

    const log = vi.spyOn(console, 'log').mockImplementation(() => {})
    onTestFinished(() => log.mockRestore())
    print({ opts: () => ({}) }, text, String)
    expect(log.mock.lastCall[0]).not.toMatch(/[^\P{Cc}\t\r\n]/u)
  })
})
