import { toolCommands } from '@waggle/tools/commands'

// What the bundler would put in. It must be there before the commands load.
Object.assign(globalThis, { BUILT_TOOL_COMMANDS: toolCommands() })

/** The command line, run from its source. */
export const { createProgram } = await import('../src/program.ts')
export const { runCommand } = await import('../src/run-command.ts')
