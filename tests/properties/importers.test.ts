import { stringify } from 'csv-stringify/sync'
import { htmlEscape } from 'escape-goat'
import fc from 'fast-check'
import { expect } from 'vitest'
import { readEvidenceFile } from '../../packages/design/src/import/read-file.ts'
import { docx, paragraph, xlsx } from '../design/office-files.ts'
import { damaged, property, textOf, unlessRefused } from './support.ts'

const read = (name, content, options = {}) => readEvidenceFile(name, Buffer.from(content), options)

const word = fc.constantFrom(
  'wait',
  'é',
  '新しい',
  '🛠️',
  '"so"',
  "it's",
  'a,b',
  'a;b',
  'a|b',
  '<b>',
  '&amp;',
  '=1',
  '12',
)
const sentence = fc.array(word, { minLength: 1 }).map((words) => `We said ${words.join(' ')}.`)
const table = (texts) => [['id', 'comment'], ...texts.map((text, index) => [index + 1, text])]
const cues = (texts, mark) =>
  texts
    .map((text, index) => `${index + 1}\n00:00:0${index}${mark}000 --> 00:00:0${index}${mark}900\n${text}\n`)
    .join('\n')

const WRITERS = {
  'commas.csv': (texts) => stringify(table(texts), { bom: true, record_delimiter: 'windows' }),
  'semicolons.csv': (texts) => stringify(table(texts), { delimiter: ';' }),
  'a.tsv': (texts) => stringify(table(texts), { delimiter: '\t' }),
  'a.xlsx': (texts) => xlsx({ Answers: table(texts.map((text) => htmlEscape(text))) }),
  'a.json': (texts) => JSON.stringify(texts.map((text) => ({ text }))),
  'a.jsonl': (texts) => texts.map((text) => JSON.stringify({ text })).join('\n'),
  'a.vtt': (texts) =>
    `WEBVTT\n\n${cues(
      texts.map((text) => htmlEscape(text)),
      '.',
    )}`,
  'a.srt': (texts) => cues(texts, ','),
  'a.docx': (texts) => docx(...texts.map((text) => paragraph(htmlEscape(text)))),
  'a.txt': (texts) => texts.join('\n\n'),
  'a.md': (texts) => texts.map((text) => text.replaceAll('&', '\\&')).join('\n\n'),
}
const SYNTAX = textOf(
  ',',
  ';',
  '\t',
  '"',
  '[',
  '{',
  ':',
  ' --> ',
  '00:01.000',
  '<v Ana>',
  '<i>',
  '</',
  '&',
  'Ana: ',
  '# ',
  '---\n',
  'sep=',
)

for (const [name, write] of Object.entries(WRITERS)) {
  // SubRip has no way to write a tag as text.
  const sentences = fc.array(
    name.endsWith('.srt') ? sentence.map((text) => text.replaceAll('<b>', '<3')) : sentence,
    { minLength: 1, maxLength: 9 },
  )
  property(`${name} gives back what was written`, [sentences], async (texts) => {
    const { passages } = await read(name, write(texts))
    expect(passages.map(({ body }) => body)).toEqual(texts)
  })

  const whole = write(['Ana: We waited, "for weeks".', 'Ben: So did we.', 'Ana: Then we left.'])
  const files =
    typeof whole === 'string'
      ? damaged(whole, SYNTAX)
      : fc.oneof(
          damaged(Buffer.from(whole).toString('latin1'), SYNTAX).map((text) => Buffer.from(text, 'latin1')),
          SYNTAX.map((text) =>
            name.endsWith('.docx') ? docx(paragraph(text)) : xlsx({ Answers: table([text]) }),
          ),
        )
  property(`a damaged ${name} is refused, or gives text that can be stored`, [files], async (file) => {
    const { passages = [] } = (await unlessRefused(() => read(name, file))) ?? {}
    for (const { body, section, speaker, tags } of passages) {
      expect(body.trim()).not.toBe('')
      const all = [body, section, speaker, ...tags].join(' ')
      expect(all.isWellFormed() && !all.includes('\0')).toBe(true)
    }
  })
}
