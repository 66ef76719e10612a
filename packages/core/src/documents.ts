import {
  Composer,
  type CST,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  stringify,
} from 'yaml'
import { Refusal } from './errors.ts'
import { MAX_JSON_DEPTH } from './json.ts'

export const MAX_DOCUMENT_BYTES = 1_000_000
/** Both count what an alias stands for each time that it is used. */
const MAX_EXPANDED_BYTES = 4 * MAX_DOCUMENT_BYTES
const MAX_ALIASES = 10_000

export const formatYaml = (value: unknown): string => stringify(value, { lineWidth: 110 })

/** What a copy from a chat or a web page brings along, and the parser's own words do not name. */
const PASTE_MARKS: [RegExp, string][] = [
  [/^```/m, ' Remove the ``` lines around it.'],
  [/^ *\u00A0|[:-]\u00A0/m, ' It has no-break spaces where YAML needs ordinary ones.'],
]

/** Reads YAML or JSON. The parser's own messages can quote the text, so only their code and place are passed on. */
export function parseYamlOrJson(text: string): unknown {
  if (Buffer.byteLength(text) > MAX_DOCUMENT_BYTES) {
    throw new Refusal('too_large', `The file is over the limit of ${MAX_DOCUMENT_BYTES} bytes.`)
  }
  if (text.includes('\0') || text.includes('\uFFFD')) {
    throw new Refusal('invalid', 'The file is not UTF-8 text. Save it again as UTF-8.')
  }
  const lineCounter = new LineCounter()
  const refuse: Refuse = (cause, offset = 0) => {
    const { line, col } = lineCounter.linePos(offset)
    const hint = PASTE_MARKS.find(([mark]) => mark.test(text))?.[1] ?? ''
    throw new Refusal(
      'invalid',
      `The file is not valid YAML or JSON: ${cause} at line ${line}, column ${col}.${hint}`,
    )
  }
  // YAML counts a lone carriage return as a line break, and the parser does not.
  const tokens = tokensOf(text.replace(/\r\n?/g, '\n'), lineCounter, refuse)
  // The library compares each key with every other, and limits how often an alias is used, not what that costs.
  const composer = new Composer({ merge: true, logLevel: 'silent', uniqueKeys: false })
  const [document, another] = withoutStackTraces(() => [...composer.compose(tokens, true)])
  const [error] = document?.errors ?? []
  if (error) refuse(error.code.toLowerCase().replaceAll('_', ' '), error.pos[0])
  if (another) refuse('a second document', another.range[0])
  checkKeysAndAliases(document?.contents, refuse)
  try {
    return document?.toJS({ maxAliasCount: -1 })
  } catch {
    throw new Refusal('invalid', 'The file has a YAML merge (`<<`) of something that is not a map.')
  }
}

type Refuse = (cause: string, offset?: number) => never

/** The library makes an `Error` of every fault, and one file can have a million. */
function withoutStackTraces<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 0
  try {
    return work()
  } finally {
    Error.stackTraceLimit = stackTraceLimit
  }
}

function* tokensOf(text: string, lineCounter: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine)
  lineCounter.addNewLine(0)
  let documents = 0
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token
      if (token.type === 'error' || (token.type === 'document' && ++documents > 1)) return
    }
    // The stack also holds the document and the value at hand.
    if (parser.stack.length > MAX_JSON_DEPTH + 2) refuse(`nesting over ${MAX_JSON_DEPTH} deep`, parser.offset)
  }
  yield* parser.end()
}

interface Extent {
  bytes: number
  /** Anchors too. */
  aliases: number
}

function checkKeysAndAliases(root: unknown, refuse: Refuse): void {
  const anchors = new Map<string, Extent | null>()
  const total: Extent = { bytes: 0, aliases: 0 }
  function visit(node: unknown): void {
    if (isPair(node)) [node.key, node.value].forEach(visit)
    if (!isNode(node)) return
    const [start = 0, end = 0] = node.range ?? []
    const before = { ...total }
    if (isAlias(node)) {
      const extent = anchors.get(node.source) ?? refuse('an alias that is undefined or inside itself', start)
      total.bytes += extent.bytes
      total.aliases += extent.aliases + 1
    } else total.bytes += isScalar(node) ? end - start + 1 : 1
    if (node.anchor) anchors.set(node.anchor, null)
    if (isMap(node)) {
      const keys = new Set<string>()
      for (const { key } of node.items) {
        if (!isScalar(key) || key.source === '<<') continue
        if (keys.has(String(key.value))) refuse('duplicate key', key.range?.[0])
        keys.add(String(key.value))
      }
    }
    if (isCollection(node)) node.items.forEach(visit)
    // An anchor of the same name further in is the later one, and so stays.
    if (node.anchor && !anchors.get(node.anchor))
      anchors.set(node.anchor, { bytes: total.bytes - before.bytes, aliases: total.aliases - before.aliases })
    if (node.anchor) total.aliases++
    if (total.bytes > MAX_EXPANDED_BYTES || total.aliases > MAX_ALIASES)
      refuse(`aliases that number over ${MAX_ALIASES} or stand for over ${MAX_EXPANDED_BYTES} bytes`, start)
  }
  visit(root)
}
