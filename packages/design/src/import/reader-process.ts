import { isRefusal } from '@waggle/core/errors'
import type { Reading, Upload } from './read-apart.ts'
import { readEvidenceFile } from './read-file.ts'

// Listening keeps this process alive until its parent has the answer, or is gone.
process.on('message', async (upload: Upload) => {
  const reading = await readEvidenceFile(...upload).then(
    (contents): Reading => ({ contents }),
    (error: unknown): Reading =>
      isRefusal(error) ? { refusal: [error.code, error.message] } : { failure: error },
  )
  process.send?.(reading)
})
