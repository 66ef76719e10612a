const REDRAW_MS = 500
const CLEAR_LINE = '\r\u001B[K'

/** Gives the line a new text. */
export type Report = (text: string) => void

/**
 * While the work lasts, keeps one line on a terminal's stderr that says what is being done and for how long.
 * Quick work shows nothing, and neither does a pipe or a file.
 */
export async function withProgress<Result>(
  doing: string,
  work: (report: Report) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process
  if (!stderr.isTTY) return work(() => {})
  const startedAt = performance.now()
  let text = doing
  let isShown = false
  const timer = setInterval(() => {
    const line = `${text}… ${Math.floor((performance.now() - startedAt) / 1000)} s`
    // A line that wrapped could not be cleared.
    stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1))
    isShown = true
  }, REDRAW_MS)
  try {
    return await work((latest) => {
      text = latest
    })
  } finally {
    clearInterval(timer)
    if (isShown) stderr.write(CLEAR_LINE)
  }
}

/** For work that counts what it has done of a total. */
export const counting =
  (report: Report, verb: string, things: string) =>
  (done: number, total: number): void =>
    report(`${verb}: ${done.toLocaleString('en')} of ${total.toLocaleString('en')} ${things}`)
