import { runInNewContext } from 'node:vm'
import type { Nodes } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { gfm } from 'micromark-extension-gfm'
import { MAX_MESSAGE_BYTES } from './constants.ts'

const PARSE_BUDGET_MS = 1000

/** Turns untrusted text into messages that the relay can store and that make no reader's client load anything. */
export function toMessageParts(text: string): string[] {
  return splitText(text.toWellFormed().replaceAll('\0', ''), MAX_MESSAGE_BYTES).map(imagesToLinks)
}

const graphemes = new Intl.Segmenter()

/** The parts join back into the text exactly. Cuts fall between paragraphs, lines, words or characters. */
export function splitText(text: string, maxBytes: number): string[] {
  if (Buffer.byteLength(text) <= maxBytes) return text ? [text] : []
  const parts: string[] = []
  const buffer = new Uint8Array(maxBytes)
  for (let rest = text; rest; ) {
    const fits = new TextEncoder().encodeInto(rest, buffer).read
    const end = fits === rest.length ? fits : cutPoint(rest, fits)
    parts.push(rest.slice(0, end))
    rest = rest.slice(end)
  }
  return parts
}

function cutPoint(text: string, fits: number): number {
  for (const separator of ['\n\n', '\n', ' ']) {
    const index = text.lastIndexOf(separator, fits - separator.length)
    if (index > fits / 2) return index + separator.length
  }
  return graphemes.segment(text.slice(0, fits + 2)).containing(fits)?.index || fits
}

/** Desktop loads an image from any URL, which would let a prompt injection carry a thread away. Code stays as it is. */
function imagesToLinks(markdown: string): string {
  // An image needs an address: after its label, or in a definition.
  if (!markdown.includes('![') || !/\][(:]/.test(markdown)) return markdown
  const spareCode = (): string | undefined => {
    // Desktop puts a character before leading blank lines, which turns indented code after them into prose.
    if (/^\s/.test(markdown)) return undefined
    const linked = withoutImageMarks(markdown)
    // An image within an image's label surfaces only now.
    return linked === markdown || withoutImageMarks(linked) === linked ? linked : undefined
  }
  // No honest text hides images or stalls the parser, so the code in one that does is not spared.
  return withinBudget(spareCode) ?? markdown.replace(/(?<!!)!+(?=\[)/g, '')
}

/** The parser takes minutes over some nested text, or overflows the stack. */
function withinBudget(work: () => string | undefined): string | undefined {
  try {
    return runInNewContext('work()', { work }, { timeout: PARSE_BUDGET_MS })
  } catch {
    return undefined
  }
}

function withoutImageMarks(markdown: string): string {
  const marks = new Set<number | undefined>()
  const pending: Nodes[] = [
    fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }),
  ]
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'image' || node.type === 'imageReference') marks.add(node.position?.start.offset)
    if ('children' in node) pending.push(...node.children)
  }
  // The parser skips a leading byte order mark without counting it.
  const skipped = markdown.startsWith('\uFEFF') ? 1 : 0
  return markdown.replace(/!/g, (mark, offset: number) => (marks.has(offset - skipped) ? '' : mark))
}
