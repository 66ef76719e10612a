import { Command } from '@commander-js/extra-typings'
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
import { addSignOffCommand } from './commands/sign-off.ts'
import { addTenantCommands } from './commands/tenant.ts'
import { addToolCommands } from './commands/tools.ts'
import { addUserCommands } from './commands/user.ts'
import { addVaultCommands } from './commands/vault.ts'
import { addWorkflowCommands } from './commands/workflow.ts'
import { addHelp } from './help.ts'

export type Program = Command<[], { json?: true; tenant?: string }>
/** A command that only holds others. */
export type Group = Command<[], Record<never, never>, ReturnType<Program['opts']>>

/** In the order of the help and of the reference. */
const SECTIONS: Record<string, ((program: Program) => void)[]> = {
  Running: [addServeCommands],
  'Connecting and configuring': [
    addVaultCommands,
    addMappingCommands,
    addModelCommands,
    addWorkflowCommands,
    addConnectorCommands,
  ],
  Operating: [
    addDiagnoseCommands,
    addDeadLetterCommands,
    addChannelCommands,
    addRunCommands,
    addActionCommands,
    addReceiptCommands,
    addAlertCommands,
    addBackupCommands,
  ],
  Access: [addUserCommands, addKeyCommands, addTenantCommands, addAuditCommands],
  'Design team': [
    addLoginCommands,
    addSignOffCommand,
    addEngagementCommands,
    addCanvasCommands,
    addPackCommands,
    addIdentityAuditCommands,
    addMcpCommand,
  ],
  'Design store': [addToolCommands],
}

export function createProgram(): Program {
  const program = new Command('waggle')
    .description('AI agents in Buzz channels, without letting chat become the authority or the record.')
    .option('--json', 'print one JSON value')
    .option('--tenant <name>', 'the tenant to act in, when acting on the data folder')
    .exitOverride()
  addHelp(program)
  for (const [heading, adders] of Object.entries(SECTIONS)) {
    program.commandsGroup(`${heading}:`)
    for (const add of adders) add(program)
  }
  return program.commandsGroup('More:').helpCommand('help [command]', 'show the help of a command')
}
