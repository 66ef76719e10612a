import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { gfm } from 'micromark-extension-gfm'

const flattened = (node) => [node, ...(node.children ?? []).flatMap(flattened)]

/** Every node of the text, as Buzz Desktop's parser reads it. */
export const markdownNodes = (markdown) =>
  flattened(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }))
