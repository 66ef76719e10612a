import { Command, CommanderError } from '@commander-js/extra-typings'
import { isRefusal } from '@waggle/core/errors'
import { outageOf } from '@waggle/core/outage'
import { setFileReader } from '@waggle/design/read-apart'
import { addAlertCommands } from './commands/alert.ts'
import { addAuditCommands } from './commands/audit.ts'
import { addBackupCommands } from './commands/backup.ts'
import { addCanvasCommands } from './commands/canvas.ts'
import { addConnectorCommands } from './commands/connector.ts'
import { addDiagnoseCommands } from './commands/diagnose.ts'
import { addEngagementCommands } from './commands/engagement.ts'
import { addActionCommands, addRunCommands } from './commands/govern.ts'
import { addIdentityAuditCommands } from './commands/identity-audit.ts'
import { addKeyCommands } from './commands/key.ts'
import { addLoginCommands } from './commands/login.ts'
import { addMappingCommands } from './commands/mapping.ts'
import { addMcpCommand } from './commands/mcp.ts'
import { addModelCommands } from './commands/model.ts'
import { addChannelCommands, addDeadLetterCommands } from './commands/operate.ts'
import { addPackCommands } from './commands/pack.ts'
import { addReceiptCommands } from './commands/receipt.ts'
import { addServeCommands } from './commands/serve.ts'
import { addTenantCommands } from './commands/tenant.ts'
import { addToolCommands } from './commands/tools.ts'
import { addUserCommands } from './commands/user.ts'
import { addVaultCommands } from './commands/vault.ts'
import { addWorkflowCommands } from './commands/workflow.ts'
import { printJson } from './output.ts'

const EXIT_REFUSED = 1
const EXIT_USAGE = 2

setFileReader(new URL('file-reader.js', import.meta.url))

const program = new Command('waggle')
  .description('AI agents in Buzz channels, without letting chat become the authority or the record.')
  .option('--json', 'print one JSON value')
  .option('--tenant <name>', 'the tenant to act in, when acting on the data folder')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()

export type Program = typeof program
/** A command that only holds others. */
export type Group = Command<[], Record<never, never>, ReturnType<Program['opts']>>

addServeCommands(program)
addDiagnoseCommands(program)
addDeadLetterCommands(program)
addChannelCommands(program)
addAlertCommands(program)
addBackupCommands(program)
addVaultCommands(program)
addUserCommands(program)
addKeyCommands(program)
addTenantCommands(program)
addAuditCommands(program)
addMappingCommands(program)
addModelCommands(program)
addWorkflowCommands(program)
addConnectorCommands(program)
addRunCommands(program)
addActionCommands(program)
addReceiptCommands(program)
addEngagementCommands(program)
addLoginCommands(program)
addCanvasCommands(program)
addPackCommands(program)
addIdentityAuditCommands(program)
addToolCommands(program)
addMcpCommand(program)

try {
  await program.parseAsync()
} catch (thrown) {
  const error = outageOf(thrown) ?? thrown
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE
  } else {
    const isExplained = isRefusal(error) || (error instanceof Error && 'syscall' in error)
    console.error(isExplained ? `waggle: ${error.message}` : error)
    process.exitCode = EXIT_REFUSED
  }
  if (process.exitCode !== 0 && program.opts().json && error instanceof Error) {
    printJson({ error: error.message, problems: isRefusal(error) ? error.problems : [] })
  }
}
