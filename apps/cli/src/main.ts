import { setFileReader } from '@waggle/design/read-apart'
import { runCommand } from './run-command.ts'

// A reader such as `head` may leave before all is written.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})
setFileReader(new URL('file-reader.js', import.meta.url))
await runCommand(process.argv.slice(2))
