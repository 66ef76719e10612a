import { Refusal } from '@waggle/core/errors'
import { assertFewEnough, MAX_TAG_LENGTH } from './limits.ts'
import type { ReadOptions } from './options.ts'
import { oneLine, type Passage } from './passage.ts'
import type { Heading, Table } from './table.ts'

const SAMPLE_SIZE = 2000

/** What a column seems to hold. `choice` is text that repeats, such as the options of a closed question. */
export type ColumnContent = 'text' | 'choice' | 'contact' | 'speaker' | 'tags' | 'data' | 'empty'

export interface Column {
  number: number
  name: string
  question: string
  content: ColumnContent
  filled: number
  /** None for contact details. */
  examples: string[]
  /** What this import does with it. */
  use: 'body' | 'speaker' | 'tags' | null
}

const NO_ANSWER = /^(|[-–—.]+|#?n\/?a|null|nan)$/i
const CONTACT_WORD =
  '(e ?mail|(tele|cell ?)?phone|mobile|tel|fax|ip|address(e?s| line)?|street|post(al)? ?code|zip( code)?|latitude|longitude|(first|last|full|sur|user|family|given|customer|contact|participant|respondent) ?name|date of birth|contact( details| info)?|requester|external (data )?reference)'
const CONTACT_HEADING = new RegExp(
  `^(\\S+ ){0,2}${CONTACT_WORD}( (address|number|no|\\d))?$|\\byour (name|${CONTACT_WORD})( address| number)?($| if| so| here| to| below| optional)|^name$`,
)
const CONTACT_VALUE =
  /^([^\s@]+@[^\s@]+\.\w+|(\d{1,3}\.){3}\d{1,3}|[+(][\d\s().-]{8,20}|\d{3,5}[\s.-]\d{3,4}[\s.-]?\d{3,4}|\d+\w? [\p{L} .]{2,40} (street|st|road|rd|avenue|ave|lane|drive)\b.{0,40})$/iu
const SPEAKER_HEADING =
  /^((respondent|participant|speaker|interviewee|author)( id| code| number)?|(response|user|customer|requester) id)$/
const TAGS_HEADING = /^(tags?|codes?|themes?|category|categories|labels?)$/
const TEXT_HEADING =
  /^(text|body|content|quotes?|comments?|answers?|response|feedback|verbatim|message|subject|description|notes?|highlight)$/
/** Numbers, ids and addresses of pages. */
const DATA_VALUE = /^([^\p{L}\p{Extended_Pictographic}]*|(?=.*\d)[\w:.+/-]+|https?:\S+)$/iu
/** Figures with a few short words among them, as in a date, a time or an amount. */
const FIGURES = /^(?=.*\d\d)\P{L}*(\p{L}{1,9}\P{L}+){0,2}(\p{L}{1,4})?$/u
/** What names and labels lack: a word in lower case after the first, a fourth word, or a script without case. */
const PHRASE = /\s\p{Ll}|\s\S+\s+\S+\s+\S|\p{Lo}{4}/u

const wordsOf = (heading: string): string =>
  heading
    .replace(/(\p{Ll})(\p{Lu})|(IP)(A)/gu, '$1$3 $2$4')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim()
    .toLowerCase()

function contentOf({ name, question, importId }: Heading, values: string[]): ColumnContent {
  const names = [name, question].map(wordsOf)
  const isNamed = (pattern: RegExp): boolean => names.some((words) => pattern.test(words))
  const mostly = (pattern: RegExp): boolean =>
    values.filter((value) => value.length < 200 && pattern.test(value)).length > values.length / 2
  if (isNamed(CONTACT_HEADING) || mostly(CONTACT_VALUE)) return 'contact'
  if (values.length === 0) return 'empty'
  if (isNamed(SPEAKER_HEADING)) return 'speaker'
  if (isNamed(TAGS_HEADING)) return 'tags'
  if (importId.endsWith('_TEXT') || isNamed(TEXT_HEADING)) return 'text'
  if (mostly(DATA_VALUE) || mostly(FIGURES)) return 'data'
  const isVaried = new Set(values).size > Math.min(values.length / 3, 40)
  const hasPhrases = values.filter((value) => PHRASE.test(value)).length > values.length / 10
  return isVaried && hasPhrases && !importId ? 'text' : 'choice'
}

const listOf = (columns: Column[]): string =>
  columns
    .slice(0, 40)
    .map(({ number, name }) => `${number} "${name}"`)
    .join(', ')

function columnNamed(columns: Column[], wanted: string): Column {
  const key = oneLine(wanted).normalize().toLowerCase()
  const named = columns.filter(({ name, question }) =>
    [name, question].some((text) => text.toLowerCase() === key),
  )
  const [column = columns[Number(wanted) - 1], another] = named
  if (another)
    throw new Refusal('invalid', `Several columns have that heading. Give a number: ${listOf(named)}.`)
  if (!column)
    throw new Refusal('invalid', `There is no column "${wanted}". The columns are ${listOf(columns)}.`)
  return column
}

function defaultBodies(columns: Column[], { kind }: ReadOptions): Column[] {
  const holding = (...contents: ColumnContent[]): Column[] =>
    columns.filter(({ content, use }) => !use && contents.includes(content))
  if (kind === 'telemetry') return holding('text', 'choice', 'data')
  if (holding('text').length > 0) return holding('text')
  return holding('choice').length === 1 ? holding('choice') : []
}

/** Describes each column, and marks those that were chosen or that are taken by default. */
export function columnsOf({ headings, rows }: Table, options: ReadOptions): Column[] {
  const columns = headings.map((heading, index): Column => {
    const values = rows.map(({ cells }) => cells[index] ?? '').filter((cell) => !NO_ANSWER.test(cell))
    const sample = values.slice(0, SAMPLE_SIZE)
    const content = contentOf(heading, sample)
    const examples =
      content === 'contact' ? [] : [...new Set(sample)].slice(0, 3).map((text) => oneLine(text, 120))
    const { name, question } = heading
    return { number: index + 1, name, question, content, filled: values.length, examples, use: null }
  })
  for (const name of options.column ?? []) columnNamed(columns, name).use = 'body'
  for (const [use, name] of [
    ['speaker', options.speakerColumn],
    ['tags', options.tagColumn],
  ] as const) {
    if (name === null) continue
    const column = name ? columnNamed(columns, name) : columns.find((one) => one.content === use && !one.use)
    if (column?.use) throw new Refusal('invalid', `The column "${column.name}" was chosen twice.`)
    if (column) column.use = use
  }
  if (!options.column) for (const column of defaultBodies(columns, options)) column.use = 'body'
  return columns
}

export function assertBodyChosen(columns: Column[]): void {
  if (!columns.some(({ filled }) => filled > 0) || columns.some(({ use }) => use === 'body')) return
  throw new Refusal('invalid', `No column clearly holds free text. Choose a column: ${listOf(columns)}.`)
}

export function passagesOfTable({ rows }: Table, columns: Column[], { kind }: ReadOptions): Passage[] {
  const bodies = columns.filter(({ use }) => use === 'body')
  if (kind !== 'telemetry')
    assertFewEnough(
      bodies.reduce((sum, { filled }) => sum + filled, 0),
      'answers',
    )
  const speakerColumn = columns.find(({ use }) => use === 'speaker')
  const tagColumn = columns.find(({ use }) => use === 'tags')
  return rows.flatMap(({ number, cells }) => {
    const cellIn = (column?: Column): string => {
      const cell = (column && cells[column.number - 1]) ?? ''
      return NO_ANSWER.test(cell) ? '' : cell
    }
    const locator = `row ${number}`
    const speaker = oneLine(cellIn(speakerColumn))
    const tags = cellIn(tagColumn)
      .split(/[,;|\n]/)
      .map((tag) => oneLine(tag, MAX_TAG_LENGTH))
      .filter(Boolean)
    const answers = bodies
      .map((column) => ({
        body: cellIn(column),
        section: column.question || column.name,
        locator,
        speaker,
        tags,
      }))
      .filter(({ body }) => body)
    if (kind !== 'telemetry' || answers.length === 0) return answers
    // A measurement means nothing without its name and the rest of its row.
    const body = answers.map((answer) => `${answer.section}: ${answer.body}`).join('; ')
    return { body, section: '', locator, speaker, tags }
  })
}
