import { randomUUID } from 'node:crypto'
import type { Phase } from '@waggle/design/practice'
import { example } from '../help.ts'
import { print } from '../output.ts'
import type { Program } from '../program.ts'
import { withToolApi } from '../tool-client.ts'

export function addSignOffCommand(program: Program): void {
  program
    .command('sign-off')
    .description(
      'approve the next phase of a project as yourself; `phase-advance` with the receipt filled in',
    )
    .requiredOption('--projectId <id>', "the project's id")
    // Asked for, so that repeating the command cannot pass a second gate.
    .requiredOption('--toPhase <phase>', 'the next phase')
    .requiredOption('--rationale <text>', 'why you decided so')
    .option('--digest <hex>', 'from `phase-status`: refuse if the final artifacts have changed since')
    .addHelpText(
      'after',
      example(
        "waggle sign-off --projectId PROJECT_ID --toPhase define --rationale 'We know why people wait'",
      ),
    )
    .action(async ({ projectId, toPhase, rationale, digest }) => {
      const decided = await withToolApi(program, {}, async (api) => {
        const { person } = await api.account.me.query()
        const receiptId = randomUUID()
        return api.sd.phase_advance.mutate({
          projectId,
          toPhase: toPhase as Phase,
          idempotencyKey: receiptId,
          approvalReceipt: {
            receiptId,
            // The gate refuses anyone who is not a person, and says what to do.
            approvedBy: person?.email ?? 'nobody',
            decision: 'approved',
            rationale,
            approvedAt: new Date().toISOString(),
            digest,
          },
        })
      })
      print(program, decided, ({ phase, receipt: { receiptId, approvedBy, artifacts } }) =>
        [
          `${projectId} is now in ${phase}. Receipt ${receiptId}, by ${approvedBy}, approves:`,
          ...artifacts.map(({ id, revision }) => `  ${id}, revision ${revision}`),
        ].join('\n'),
      )
    })
}
