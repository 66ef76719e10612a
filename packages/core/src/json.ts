export const MAX_JSON_DEPTH = 64

/** How deep JSON nests and about how many values it holds, at a fraction of the cost of building them. */
export function measureJson(text: string): { depth: number; values: number } {
  let [open, depth, values] = [0, 0, 1]
  for (let at = 0; at < text.length; at++) {
    const mark = text[at]
    if (mark === '"') at = endOfString(text, at)
    else if (mark === ']' || mark === '}') open--
    else if (mark === ',') values++
    else if (mark === '[' || mark === '{') {
      values++
      depth = Math.max(depth, ++open)
    }
  }
  return { depth, values }
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0
    while (text[end - backslashes - 1] === '\\') backslashes++
    if (backslashes % 2 === 0) return end
  }
  return text.length
}

/**
 * Undefined for what is not JSON, or nests so deep that walking it could overflow the stack. The parser's error is
 * dropped because it quotes the text.
 */
export function parseJson(text: string): unknown {
  try {
    return measureJson(text).depth > MAX_JSON_DEPTH ? undefined : JSON.parse(text)
  } catch {
    return undefined
  }
}
