import { chunk } from '@waggle/core/collections'
import { type Content, Markup, markup } from '../diagrams/markup.ts'
import { wrap } from '../diagrams/wrap.ts'
import { type Chapter, type Claim, type Outline, outlineOf } from './outline.ts'
import {
  backingLine,
  cover,
  dayOf,
  detailList,
  diagramOf,
  gateTitle,
  NO_GATES,
  originOf,
  page,
  provenance,
  WITHDRAWN,
} from './parts.ts'
import type { ReportRecords } from './records.ts'
import { DECK_STYLES } from './styles.ts'

/** The room for a slide's body, and for the text of one of its three cards across, in pixels. */
const BODY = { width: 1168, height: 520 }
const CARD = { width: 340, padding: 32, gap: 16 }
const SMALLEST_LEGIBLE_SCALE = 0.5
const MOST_LINKS = 24
const CONTENTS_PER_SLIDE = 16

interface Slide {
  anchor?: string
  eyebrow: string
  title: string
  body: Content
  footer?: string
}

interface Card {
  height: number
  content: Markup
}

/** One HTML file of 16:9 slides that prints a slide to a page. Long text is shortened; the report has all of it. */
export function deckHtml(records: ReportRecords): string {
  const outline = outlineOf(records)
  const { project, chapters } = outline
  const slides = [
    ...contentsSlides(chapters),
    ...chapters.flatMap((chapter) => chapterSlides(chapter, outline)),
    ...gateSlides(outline),
    ...evidenceSlides(outline),
  ]
  return page(`${project.name}: deck`, DECK_STYLES, [
    markup`<section class="slide cover">${cover(outline)}</section>\n`,
    slides.map(
      (
        { anchor, eyebrow, title, body, footer = project.name },
        index,
      ) => markup`<section class="slide" id="${anchor ?? `slide-${index + 2}`}">
<header><p class="eyebrow">${eyebrow}</p><h2>${title}</h2></header><div class="body">${body}</div>
<footer class="meta"><span>${footer}</span><span>${project.fictional && 'Fictional project · '}${index + 2}</span></footer></section>\n`,
    ),
  ])
}

function contentsSlides(chapters: readonly Chapter[]): Slide[] {
  return chunk(chapters, CONTENTS_PER_SLIDE).map((group) => ({
    eyebrow: 'Final artifacts',
    title: 'Contents',
    body: markup`<ul class="contents">${group.map(({ anchor, number, artifact, kind }) => markup`<li><span class="meta">${number} · ${kind.name}</span><a href="#${anchor}">${artifact.title}</a></li>`)}</ul>`,
  }))
}

function chapterSlides(chapter: Chapter, outline: Outline): Slide[] {
  const diagram = diagramOf(chapter, outline)
  const fits =
    diagram && Math.min(BODY.width / diagram.width, BODY.height / diagram.height) >= SMALLEST_LEGIBLE_SCALE
  // After a diagram, the cards need only say what each node rests on.
  const cards = paginate(
    chapter.claims.map((claim) => claimCard(fits ? { ...claim, details: [] } : claim, outline)),
  )
  const bodies = fits ? [new Markup(diagram.svg), ...cards] : cards
  const later = fits ? ': what it rests on' : ', continued'
  return bodies.map((body, index) => ({
    anchor: index === 0 ? chapter.anchor : undefined,
    eyebrow: `${chapter.number} · ${chapter.kind.name}${index > 0 ? later : ''}`,
    title: chapter.artifact.title,
    footer: provenance(chapter),
    body,
  }))
}

/** The text cut to a number of lines of a card, and the height that it then takes. */
function fitted(text: string, size: number, maxLines: number): { text: string; height: number } {
  const lines = wrap(text, CARD.width / size, maxLines)
  const height = lines.length * size * 1.4
  if (lines.length < maxLines || !lines.at(-1)?.endsWith('…')) return { text, height }
  // Lines may break inside a word, so the cut is made in the text itself.
  const shown = lines.join('').replace(/\s/g, '')
  return { text: `${text.match(new RegExp(`^(?:\\s*\\S){${shown.length - 1}}`))?.[0]}…`, height }
}

function claimCard(claim: Claim, outline: Outline): Card {
  const choices = claim.details.filter(({ field }) => field.type === 'choice')
  const tag = fitted(
    [claim.type, ...choices.map(({ field, value }) => `${field.title}: ${value.toLowerCase()}`)].join(' · '),
    13,
    2,
  )
  const label = fitted(claim.node.label, 19, 4)
  const evidence = claim.node.evidence.slice(0, MOST_LINKS)
  const unlisted = claim.node.evidence.length - evidence.length
  let height =
    CARD.padding +
    tag.height +
    label.height +
    12 +
    20 * Math.ceil((evidence.length + 3) / 6) +
    (unlisted > 0 ? 20 : 0)
  const details: Claim['details'] = []
  for (const { field, value } of claim.details) {
    const isCrossReference = 'to' in field && field.to === claim.node.fields.type
    if (field.type === 'choice' || isCrossReference) continue
    const line = fitted(`${field.title}: ${value}`, 15, 4)
    if (height + line.height + 4 > BODY.height) break
    height += line.height + 4
    details.push({ field, value: line.text.slice(field.title.length + 2) })
  }
  const backing = backingLine({ ...claim, node: { ...claim.node, evidence } }, outline)
  return {
    height,
    content: markup`<article id="${claim.anchor}"><p class="meta">${tag.text}</p><h3>${label.text}</h3>${detailList(details)}${backing}${unlisted > 0 && markup`<p class="meta">and ${unlisted} more in the report</p>`}</article>`,
  }
}

function textCard(anchor: string, heading: string, body: string, note: string): Card {
  const [title, text, meta] = [fitted(heading, 19, 2), fitted(body, 15, 14), fitted(note, 13, 3)]
  return {
    height: CARD.padding + 12 + title.height + text.height + meta.height,
    content: markup`<article id="${anchor}"><h3>${title.text}</h3><p>${text.text}</p><p class="meta backing">${meta.text}</p></article>`,
  }
}

function gateSlides({ receipts }: Outline): Slide[] {
  const cards = receipts.map((receipt, index) =>
    textCard(
      `gate-${index + 1}`,
      gateTitle(receipt),
      receipt.rationale,
      `${receipt.approvedBy}, ${dayOf(receipt.approvedAt)} · Receipt ${receipt.receiptId}`,
    ),
  )
  const bodies = cards.length > 0 ? paginate(cards) : [markup`<p class="lede">${NO_GATES}</p>`]
  return bodies.map((body) => ({ eyebrow: 'Decisions', title: 'Phase gates', body }))
}

function evidenceSlides({ citations }: Outline): Slide[] {
  const cards = [...citations.values()].map((citation) =>
    textCard(
      citation.mark,
      citation.mark,
      citation.evidence?.body ?? WITHDRAWN,
      `${originOf(citation)} · ${citation.id.slice(0, 12)}`,
    ),
  )
  return paginate(cards).map((body) => ({ eyebrow: 'Appendix', title: 'Evidence', body }))
}

/** Rows of three cards, as many to a slide as fit. */
function paginate(cards: readonly Card[]): Markup[] {
  const slides: Card[][] = []
  let used = Infinity
  for (const row of chunk(cards, 3)) {
    const height = Math.max(...row.map((card) => card.height))
    if (used + height > BODY.height) {
      slides.push([])
      used = 0
    }
    slides.at(-1)?.push(...row)
    used += height + CARD.gap
  }
  return slides.map((group) => markup`<div class="cards">${group.map(({ content }) => content)}</div>`)
}
