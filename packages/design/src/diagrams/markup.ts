import { htmlEscape } from 'escape-goat'

/** Text that is already SVG or HTML. Anything else is escaped on its way in. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[]

// XML allows no other control characters, even escaped.
const UNWRITABLE = /[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu
const NEEDS_CARE = /[^ -~]|[&"'<>]/

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source
  if (typeof content === 'string')
    return NEEDS_CARE.test(content) ? htmlEscape(content.replace(UNWRITABLE, ' ')) : content
  if (typeof content === 'number') return String(Math.round(content * 10) / 10)
  // Unlike `join`, adding strings does not copy them again at each level of nesting.
  return content ? content.reduce<string>((source, each) => source + sourceOf(each), '') : ''
}

export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((source, part, index) => source + sourceOf(contents[index - 1]) + part))
}

export type Attributes = Record<string, Content>

export function element(name: string, attributes: Attributes, ...children: Content[]): Markup {
  let written = ''
  for (const key in attributes) {
    const value = attributes[key]
    if (value !== undefined && value !== false) written += ` ${key}="${sourceOf(value)}"`
  }
  return new Markup(`<${name}${written}>${sourceOf(children)}</${name}>`)
}
