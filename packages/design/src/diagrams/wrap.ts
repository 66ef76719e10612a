import { eastAsianWidth } from 'get-east-asian-width'

const graphemes = new Intl.Segmenter('en', { granularity: 'grapheme' })

/** In ems. With no font to measure, these err wide for the usual sans-serif faces. */
function characterWidth(character: string): number {
  if (" iIjl.,:;'!|’".includes(character)) return 0.3
  if ('frt()-/'.includes(character)) return 0.41
  if ('mwMW@%…—'.includes(character)) return 1
  if (character >= 'a' && character <= 'z') return 0.59
  if (character >= 'A' && character <= 'Z') return 0.74
  if (character < '\u0250') return 0.65
  if (/[\p{M}\p{Cf}]/u.test(character)) return 0
  if (/[\p{Extended_Pictographic}\p{Regional_Indicator}]/u.test(character)) return 1.3
  return eastAsianWidth(character.codePointAt(0) ?? 0) === 2 ? 1.05 : 0.8
}

const ASCII_WIDTHS = Array.from({ length: 128 }, (_, code) => characterWidth(String.fromCharCode(code)))

function widthOf(text: string): number {
  let width = 0
  for (const character of text) width += ASCII_WIDTHS[character.charCodeAt(0)] ?? characterWidth(character)
  return width
}

type Piece = [text: string, width: number]
const measured = (text: string): Piece => [text, widthOf(text)]
const SPACE = measured(' ')

/** Words, or single characters where a word is longer than a line. */
function* piecesOf(text: string, ems: number): Generator<Piece> {
  for (const word of text.trim().split(/\s+/)) {
    const piece = measured(word)
    if (piece[1] <= ems) yield piece
    // The segmenter takes time for each piece in proportion to the whole of its input.
    else
      for (const [part] of word.matchAll(/.{1,500}/gsu))
        for (const { segment } of graphemes.segment(part)) yield measured(segment)
    yield SPACE
  }
}

/** Lines no wider than `ems`. Text that needs more than `maxLines` ends in an ellipsis. */
export function wrap(text: string, ems: number, maxLines = Infinity): string[] {
  const lines: string[] = []
  let line: string[] = []
  let used = 0
  for (const [piece, width] of piecesOf(text, ems)) {
    if (piece !== ' ' && used > 0 && used + width > ems) {
      if (lines.length + 1 === maxLines) {
        while (line.length > 0 && widthOf(`${line.join('')}…`) > ems) line.pop()
        return [...lines, `${line.join('').trimEnd()}…`]
      }
      lines.push(line.join('').trimEnd())
      line = []
      used = 0
    }
    line.push(piece)
    used += width
  }
  return [...lines, line.join('').trimEnd()]
}
