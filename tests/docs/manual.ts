import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parse } from 'shell-quote'
import { markdownNodes } from '../support/markdown.ts'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))

const paths = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => join('docs', name)),
].filter((path) => path.endsWith('.md'))

/** Each page's Markdown nodes in reading order, by its path. */
export const PAGES = new Map(
  paths.map((path) => [path, markdownNodes(readFileSync(join(ROOT, path), 'utf8'))]),
)

export const textOf = (node) => node.value ?? node.children?.map(textOf).join('') ?? ''

/** The nodes of every page that `wanted` picks, each with where it is. */
export const nodesWhere = (wanted) =>
  [...PAGES].flatMap(([page, nodes]) =>
    nodes.filter(wanted).map((node) => ({ ...node, page, place: `${page}:${node.position.start.line}` })),
  )

/** The simple commands of some shell text: their words, and the file that `<` gives each. */
export function commandsIn(script) {
  const commands = []
  for (const line of script.replaceAll('\\\n', '').split('\n')) {
    const tokens = parse(line, (name) => name)
    commands.push({ words: [] })
    while (tokens.length > 0) {
      const token = tokens.shift()
      const command = commands.at(-1)
      if (typeof token === 'string') command.words.push(token)
      else if (token.op === 'glob') command.words.push(token.pattern)
      else if (token.op === '<') command.input = tokens.shift()
      else if (token.op === '>') tokens.shift()
      else if (token.op) commands.push({ words: [] })
    }
  }
  return commands.filter(({ words }) => words.length > 0)
}
