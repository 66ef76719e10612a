import { Refusal } from '@waggle/core/errors'
import webvtt, { type TreeNode } from 'webvtt-parser'
import entities from 'webvtt-parser/html-entities.json' with { type: 'json' }
import { assertFewEnough } from './limits.ts'
import { oneLine, type Passage, tidy } from './passage.ts'
import { turnOf } from './prose.ts'

/** A turn that never ends a sentence is still cut somewhere. */
const MAX_JOINED_LENGTH = 1000
const MAX_TAG_DEPTH = 64
/** The faults after which the parser drops a cue's text. It recovers from the others. */
const LOSES_TEXT =
  /^(Cue identifier|No timestamp|Timestamp must|No time unit|No valid timestamp|No seconds|No decimal|Milliseconds|Must be exactly|You cannot have more than 59)/

type CueNode = TreeNode<'v' | 'lang' | 'c' | 'i' | 'b' | 'u' | 'ruby' | 'rt'>
interface Spoken {
  speaker: string
  text: string
}

/** SubRip differs in its decimal comma, in having no escapes, and in its font and position tags. */
export const subRipAsWebVtt = (text: string): string =>
  `WEBVTT\n\n${text
    .replace(/&|<(?!\/?(?:[biu]|font)\b)/gi, (sign) => (sign === '&' ? '&amp;' : '&lt;'))
    .replace(/\{\\an\d\}/g, '')
    .replace(/^[\d:,. ]+-->.*$/gm, (timings) => timings.replaceAll(',', '.'))}`

function spokenIn(nodes: CueNode[], speaker = '', depth = 0): Spoken[] {
  if (depth > MAX_TAG_DEPTH) throw new Refusal('invalid', `A cue has tags nested over ${MAX_TAG_DEPTH} deep.`)
  return nodes.flatMap((node) => {
    if (node.type === 'text') return { speaker, text: node.value }
    return node.type === 'object'
      ? spokenIn(node.children, node.name === 'v' ? node.value : speaker, depth + 1)
      : []
  })
}

/** Joins the pieces that styling split, and keeps voices apart. */
function voicesIn(nodes: CueNode[]): Spoken[] {
  const voices: Spoken[] = []
  for (const piece of spokenIn(nodes)) {
    const last = voices.at(-1)
    if (last?.speaker === piece.speaker) last.text += piece.text
    else voices.push(piece)
  }
  return voices
    .map(({ speaker, text }) => ({ speaker: oneLine(tidy(speaker)), text: tidy(text).replace(/\s+/g, ' ') }))
    .filter(({ text }) => text)
}

const clock = (seconds: number): string =>
  [seconds / 3600, (seconds / 60) % 60, seconds % 60]
    .map((part) => String(Math.floor(part)).padStart(2, '0'))
    .join(':')

/** One passage for each cue, except that a speaker's sentence is kept whole when it runs over several. */
export function passagesOfCaptions(file: string, addedLines = 0): Passage[] {
  assertFewEnough(file.split('-->').length - 1, 'cues')
  if (!file.trimStart().startsWith('WEBVTT'))
    throw new Refusal('invalid', 'A WebVTT file starts with WEBVTT. If this is SubRip, name it .srt.')
  const lines = file.split('\n').map((line) => line.trim())
  const start = lines.findIndex(Boolean)
  const { cues, errors } = new webvtt.WebVTTParser(entities).parse(lines.slice(start).join('\n'))
  const loss = errors.find(({ message }) => LOSES_TEXT.test(message))
  if (loss) {
    const line = loss.line + start - addedLines
    throw new Refusal('invalid', `The cue at line ${line} cannot be read. ${loss.message}`)
  }
  const voices = cues.flatMap((cue) =>
    voicesIn(cue.tree.children).map((voice) => ({ ...voice, locator: clock(cue.startTime) })),
  )
  const hasNamesInText =
    voices.filter(({ speaker, text }) => !speaker && turnOf(text)).length >= voices.length / 3
  const passages: Passage[] = []
  for (const voice of voices) {
    const open = passages.at(-1)
    const { speaker, text } =
      hasNamesInText && !voice.speaker
        ? (turnOf(voice.text) ?? { ...voice, speaker: open?.speaker ?? '' })
        : voice
    const continues =
      speaker &&
      open?.speaker === speaker &&
      open.body.length < MAX_JOINED_LENGTH &&
      !/\p{STerm}\P{L}?$/u.test(open.body)
    if (continues) open.body = `${open.body} ${text}`.trim()
    else passages.push({ body: text, locator: voice.locator, section: '', speaker, tags: [] })
  }
  return passages.filter(({ body }) => body)
}
