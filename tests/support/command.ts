import { fileURLToPath } from 'node:url'

/** The built `waggle` command. */
export const WAGGLE = fileURLToPath(new URL('../../apps/cli/bin/waggle.js', import.meta.url))
