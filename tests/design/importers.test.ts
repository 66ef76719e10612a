import { existsSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { readEvidenceFile } from '../../packages/design/src/import/read-file.ts'
import { docx, paragraph, xlsx } from './office-files.ts'
import { refusal } from './support.ts'

const read = (name, content, options = {}) => readEvidenceFile(name, Buffer.from(content), options)
const said = async (...file) =>
  (await read(...file)).passages.map(({ speaker, body }) => `${speaker}|${body}`)

const ROWS = [
  ['Respondent', 'Date', 'Contact', 'Score', 'What could be better?'],
  ['P1', '2030-01-14', 'ann@example.test', 4, 'The form was long, and it timed out'],
  ['P2', '2030-01-15', 'bo@example.test', 2, 'Nobody at the café knew my "slot"'],
  ['P3', '2030-01-16', 'cy@example.test', 3, '-'],
  ['P4', '2030-01-17', 'di@example.test', 5, 'Two lines;\nboth mine'],
]
const ANSWERS = [
  'P1|The form was long, and it timed out',
  'P2|Nobody at the café knew my "slot"',
  'P4|Two lines;\nboth mine',
]

function delimited(rows, delimiter = ',') {
  const cell = (value) =>
    new RegExp(`["\n${delimiter}]`).test(value) ? `"${value.replaceAll('"', '""')}"` : value
  return rows.map((row) => row.map(cell).join(delimiter)).join('\n')
}
const CSV = delimited(ROWS)
const [HEADER, ...BODY] = ROWS
const RECORDS = BODY.map((row) => Object.fromEntries(row.map((value, index) => [HEADER[index], value])))

describe('tables', () => {
  test.each([
    ['clean', 'a.csv', CSV],
    ['with a BOM and Windows line ends', 'A.CSV', `\uFEFF${CSV.replaceAll('\n', '\r\n')}\r\n`],
    ['with semicolons', 'a.csv', delimited(ROWS, ';')],
    ["with Excel's delimiter line", 'a.csv', `sep=;\n${delimited(ROWS, ';')}`],
    ['with tabs', 'a.tsv', delimited(ROWS, '\t')],
    ['with a title', 'a.csv', `Survey, spring 2030\nExported by Ada\n\n${delimited(ROWS, ';')}`],
    [
      'with a padded title and empty rows',
      'a.csv',
      `Survey,,,,\n,,,,\n${CSV.replace('\nP2', '\n\n,,,,\nP2')}\n\n`,
    ],
    ['joined from two exports', 'a.csv', CSV.replace('\nP2', `\n${HEADER}\nP2`)],
    ['with accents as a Mac spells them', 'a.csv', CSV.normalize('NFD')],
    ['with months by name', 'a.csv', CSV.replace(/2030-01-(\d\d)/g, '$1 January 2030')],
    [
      'from Qualtrics',
      'a.csv',
      delimited([
        ['ResponseId', 'StartDate', 'RecipientEmail', 'Q1', 'Q2'],
        HEADER,
        ['_recordId', 'startDate', 'recipientEmail', 'QID1', 'QID2_TEXT'].map((ImportId) =>
          JSON.stringify({ ImportId }),
        ),
        ...BODY,
      ]),
    ],
    [
      'from SurveyMonkey',
      'a.csv',
      delimited([HEADER, ['', '', '', 'Response', 'Open-Ended Response'], ...BODY]),
    ],
    [
      'as a workbook behind a cover sheet',
      'a.xlsx',
      xlsx({ Cover: [['Spring survey']], Answers: [['Results'], [], ...ROWS] }),
    ],
    ['as JSON', 'a.json', JSON.stringify(RECORDS)],
    ['as JSON in an envelope', 'a.json', JSON.stringify({ count: 4, errors: [], responses: RECORDS })],
    ['as JSON lines', 'a.jsonl', RECORDS.map((record) => JSON.stringify(record)).join('\n')],
  ])('a survey %s gives the same answers', async (_, name, content) => {
    expect(await said(name, content)).toEqual(ANSWERS)
  })

  test('rows are numbered as in a spreadsheet, and what was left out is said', async () => {
    const { passages, notes } = await read('a.csv', `Survey\n\n${CSV}`)
    expect(passages.map(({ locator }) => locator)).toEqual(['row 4', 'row 5', 'row 7'])
    expect(notes).toEqual([expect.stringContaining('Row 3'), 'Left out as contact details: "Contact".'])
  })

  test('contact details and names are left out unless chosen, and not previewed', async () => {
    const file = delimited([
      ['Full name', 'Home address', 'Reach me', 'Assignee', 'How was our phone line?'],
      ['Ann Lee', 'Flat 2, by the old mill', '+44 20 7946 0001', 'Cy Park', 'I was cut off'],
      ['Bo Chan', 'The house on the hill', '020 7946 0002', 'Di Roy', 'Write to bo@example.test instead'],
    ])
    const { columns, notes } = await read('a.csv', file)
    expect(columns.map(({ content, use, examples }) => [content, use, examples.length])).toEqual([
      ['contact', null, 0],
      ['contact', null, 0],
      ['contact', null, 0],
      ['choice', null, 2],
      ['text', 'body', 2],
    ])
    expect(notes[1]).toContain('the first at row 3')
    expect(await said('a.csv', file, { column: ['3'], speakerColumn: 'full NAME' })).toEqual([
      'Ann Lee|+44 20 7946 0001',
      'Bo Chan|020 7946 0002',
    ])
  })

  test('one column keeps its commas, and needs no header if told so', async () => {
    const answers = ['|Slow, and rude', '|It was fine', '|No sign']
    expect(await said('a.csv', 'Feedback\nSlow, and rude\nIt was fine\n"No sign"')).toEqual(answers)
    expect(await said('a.csv', 'Slow, and rude\nIt was fine\nNo sign', { headerRow: 0 })).toEqual(answers)
    expect(await said('a.json', '["Slow, and rude", "It was fine", null, "No sign"]')).toEqual(answers)
    expect(await said('a.tsv', 'id\ttext\n1\t"Soon" they said\n2\tFine')).toEqual([
      '|"Soon" they said',
      '|Fine',
    ])
  })

  test('tags are split, and telemetry keeps a row whole', async () => {
    expect((await read('a.csv', 'content,tags\nToo slow,"desk; waiting"')).passages).toMatchObject([
      { tags: ['desk', 'waiting'] },
    ])
    expect(await said('a.csv', 'Week,Waiting,IP\n1,14,192.0.2.1', { kind: 'telemetry' })).toEqual([
      '|Week: 1; Waiting: 14',
    ])
  })

  test('another encoding is read when it is named', async () => {
    expect(await said('a.csv', Buffer.from(CSV, 'latin1'), { encoding: 'windows-1252' })).toEqual(ANSWERS)
    expect(
      await said('a.tsv', Buffer.from(`\uFEFF${delimited(ROWS, '\t')}`, 'utf16le'), { encoding: 'utf-16le' }),
    ).toEqual(ANSWERS)
  })
})

describe('transcripts and documents', () => {
  const TURNS = ['Béa|The café was shut, so I left.', 'Ana|Why 3 < 4 & not more?', 'Béa|No idea.']
  const cues = (texts, mark = '.') =>
    texts
      .map(
        (text, index) =>
          `${index + 1}\n00:01:0${index}${mark}000 --> 00:01:0${index + 1}${mark}000\n${text}\n`,
      )
      .join('\n')
  const LINES = TURNS.map((turn) => turn.replace('|', ': '))
  const escaped = (text) => text.replace('&', '&amp;').replace('<', '&lt;')

  test.each([
    [
      'WebVTT with voices',
      'a.vtt',
      `WEBVTT\n\nNOTE a remark\n\n${cues(['<v Béa>The <i>café</i> was\nshut,</v>', '<v Béa>so I left.', '<v Ana>Why 3 &lt; 4 &amp; not more?</v> <v.quiet Béa>No idea.</v>'])}`,
    ],
    ['WebVTT with names in the text', 'a.vtt', `WEBVTT\n\n${cues(LINES.map(escaped))}`],
    [
      'SubRip',
      'a.srt',
      cues(['Béa: The <font color="red">café</font> was shut,', 'so I left.', ...LINES.slice(1)], ','),
    ],
    ['text', 'a.txt', `# Visit\n${LINES.join('\n')}`],
    ['text with times', 'a.txt', LINES.map((line) => `[00:01:02] ${line}`).join('\n\n')],
    [
      'Markdown',
      'a.md',
      `---\ndate: 2030\n---\n# Visit\n\n${LINES.map((line) => line.replace(/^(\S+)/, '**$1**')).join('\n\n')}`,
    ],
    [
      'Word',
      'a.docx',
      docx(paragraph('Visit', 'Heading1'), ...LINES.map((line) => paragraph(escaped(line)))),
    ],
    [
      'Word from a meeting recorder',
      'a.docx',
      docx(...TURNS.map((turn) => paragraph(escaped(turn).replace('|', '   0:03\n')))),
    ],
  ])('%s gives one passage for each turn', async (_, name, content) => {
    expect(await said(name, content)).toEqual(TURNS)
  })

  test('a cue keeps its time, and a paragraph its heading', async () => {
    expect((await read('a.srt', cues(['One', 'Two'], ','))).passages).toMatchObject([
      { locator: '00:01:00' },
      { locator: '00:01:01' },
    ])
    const table = `<w:tbl><w:tr><w:tc>${paragraph('Open')}</w:tc><w:tc>${paragraph('9 to 5')}</w:tc></w:tr></w:tbl>`
    const files = [
      ['a.txt', '# Rules\nNote: bring\nyour <card>.\n\nOpen | 9 to 5'],
      ['a.md', '## Rules\n\n- Note: bring\n  *your* <card>.\n\n| Open | 9 to 5 |\n|---|---|'],
      ['a.docx', docx(paragraph('Rules', 'Heading2'), paragraph('Note: bring\nyour &lt;card>.'), table)],
    ]
    for (const file of files) {
      expect(await read(...file), file[0]).toMatchObject({
        kind: 'document',
        passages: [
          { body: 'Note: bring\nyour <card>.', section: 'Rules', speaker: '' },
          { body: 'Open | 9 to 5' },
        ],
      })
    }
  })
})

/** Says in both of its headers that its last part unpacks to 100 bytes. */
function understated(archive) {
  const bytes = Buffer.from(archive)
  bytes.writeUInt32LE(100, bytes.lastIndexOf('PK\x03\x04') + 22)
  bytes.writeUInt32LE(100, bytes.lastIndexOf('PK\x01\x02') + 24)
  return bytes
}

test.each([
  ['a.csv', () => Buffer.from(CSV, 'latin1'), 'cannot be read as UTF-8'],
  ['a.csv', () => 'id,text\n1,Fine\n2,"Never closed\n3,Lost', 'Row 3 has a quotation mark'],
  ['a.csv', () => 'id,text\n1,Fine\n2,Slow, and rude\n3,Good', 'Row 3 has 3 cells'],
  ['a.csv', () => '', 'is empty'],
  ['a.csv', () => `text\n${'a'.repeat(20_001)}`, 'row 2 is over 20000'],
  ['a.csv', () => 'a\n'.repeat(200_100), 'over 200000 rows'],
  ['a.txt', () => Buffer.alloc(32_000_001), 'over the limit of 32 MB'],
  ['a.docx', () => docx(paragraph('a'.repeat(20_000_001))), 'unpacks to over 20 MB'],
  ['a.docx', () => understated(docx(paragraph('a'.repeat(1_000_000)))), 'damaged'],
  ['a.xlsx', () => xlsx({ Answers: ROWS }, { XFD1048576: 'x' }), 'a stray cell'],
  ['a.xlsx', () => CSV, 'not XLSX'],
  ['a.json', () => '[{"text": "a"},]', 'not valid JSON'],
  ['a.vtt', () => 'WEBVTT\n\n00:01.000 --> 00:02.000\nKept\n\n00:61.000 --> 01:02.000\nLost', 'line 6'],
  ['a.srt', () => '1\n00:00:01,000 --> 00:00:02,000\nKept\n\n2\n00:00:03 --> 00:00:04\nLost', 'line 6'],
  ['a.pdf', () => '%PDF', '.docx'],
])('%s is refused with its cause (%#)', async (name, content, cause) => {
  await expect(read(name, content())).rejects.toMatchObject({
    name: 'Refusal',
    message: expect.stringContaining(cause),
  })
})

test('a column or a sheet that is not there is refused with those that are', async () => {
  await expect(read('a.csv', CSV, { column: ['Comments'] })).rejects.toMatchObject(
    refusal('invalid', '5 "What could be better?"'),
  )
  await expect(read('a.xlsx', xlsx({ Answers: ROWS }), { sheet: 'Other' })).rejects.toMatchObject(
    refusal('invalid', '"Answers"'),
  )
})

test('a row of group names above the header is left out, with a note', async () => {
  const { passages, notes } = await read(
    'a.csv',
    'Details,,Values\nRespondent,Comment,Score\nR1,We waited,2\n',
  )
  expect(passages).toMatchObject([{ body: 'We waited', speaker: 'R1' }])
  expect(notes).toEqual([expect.stringContaining('Row 2 was read as the header')])
})

const SHARED = new URL('../../../shared/data/', import.meta.url)

if (existsSync(SHARED))
  describe('public samples', () => {
    const sample = (path) => read(path, readFileSync(new URL(path, SHARED)))
    const vectors = (name) => JSON.parse(readFileSync(new URL(`vectors/${name}`, SHARED), 'utf8'))

    test.each([
      [
        'evidence/banking77-support-queries.csv',
        3080,
        { body: 'How do I locate my card?', tags: ['card_arrival'] },
      ],
      ['evidence/weather-check-survey.csv', 175, { body: 'Iphone app', speaker: '5', locator: 'row 6' }],
      [
        'evidence/qualtrics-export.csv',
        1,
        { body: 'Hello World!', section: 'This is a free text question.' },
      ],
      [
        'evidence/abcd-support-chats.txt',
        72,
        { body: 'Hi!', speaker: 'agent', section: 'conversation 3592 (product_defect/return_size)' },
      ],
      ['vectors/sample.srt', 5, { body: 'Caption text #1' }],
    ])('%s', async (path, count, first) => {
      const { passages } = await sample(path)
      expect(passages).toHaveLength(count)
      expect(passages[0]).toMatchObject(first)
    })

    test("WebVTT's conformance files give their cues, or are refused where a player would drop some", async () => {
      const refused = []
      for (const { name, input, cues } of vectors('webvtt-files.json')) {
        const contents = await read('a.vtt', input).catch(() => null)
        if (contents)
          expect(
            contents.passages.map(({ body }) => body),
            name,
          ).toEqual(cues.map(({ text }, index) => text ?? `text${index}`))
        else refused.push(name)
      }
      expect(refused).toEqual(['timings-60', 'arrows'])
    })

    test("WebVTT's tags and entities leave the text that a player shows", async () => {
      const differing = []
      for (const { text, expectedTree } of Object.values(vectors('webvtt-cue-text.json')).flat()) {
        const shown = [...expectedTree.matchAll(/^\| +"(.*?)"$/gms)].map(([, piece]) => piece).join('')
        const { passages } = await read('a.vtt', `WEBVTT\n\n00:00.000 --> 00:01.000\n${text}`)
        const letters = (words) => words.normalize().replace(/\s/g, '')
        if (letters(passages.map(({ body }) => body).join('')) !== letters(shown))
          differing.push([text, shown, passages[0]?.body])
      }
      expect(differing).toEqual([])
    })
  })
