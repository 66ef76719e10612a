// Retries the open dead letters of one error class, such as when a model is back:
//   WAGGLE_URL=https://waggle.example.com WAGGLE_API_KEY=wgk_… node retry-dead-letters.mjs model_unavailable
import { createClient, isApiError } from 'waggle/client'

const { WAGGLE_URL = '', WAGGLE_API_KEY = '' } = process.env
const errorClass = process.argv[2] ?? 'model_unavailable'
const waggle = createClient({ url: WAGGLE_URL, apiKey: WAGGLE_API_KEY })

try {
  /** @type {string | undefined} */
  let cursor
  do {
    const { rows, older } = await waggle.deadLetters.list.query({ state: 'open', reason: errorClass, cursor })
    if (rows.length === 0) break
    const { closed, refused } = await waggle.deadLetters.retry.mutate({
      ids: rows.map(({ id }) => id),
      reason: `${errorClass} has been fixed`,
    })
    for (const id of closed) console.log(`Retried ${id}`)
    for (const { id, message } of refused) console.log(`Left ${id}: ${message}`)
    cursor = older ?? undefined
  } while (cursor)
} catch (error) {
  if (!isApiError(error)) throw error
  console.error(error.data ? `${error.data.code}: ${error.message}` : `Nothing answers at ${WAGGLE_URL}.`)
  process.exitCode = 1
}
