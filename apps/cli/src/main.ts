import { setFileReader } from '@waggle/design/read-apart'
import { runCommand } from './run-command.ts'

setFileReader(new URL('file-reader.js', import.meta.url))
await runCommand(process.argv.slice(2))
