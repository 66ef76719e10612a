import type { Receipt, ReceiptVerdict } from '@waggle/workflow'
import { withApi } from '../api.ts'
import { example } from '../help.ts'
import { readText } from '../input.ts'
import { print, printable, table } from '../output.ts'
import type { Program } from '../program.ts'

function describeReceipt({
  run,
  mention,
  mapping,
  workflow,
  steps,
  actions,
  decisions,
  handoffs,
  reply,
  digest,
}: Receipt): string {
  const rows = [
    ['Run', `${run.agent}: ${run.state}`, run.id],
    ['Mention', `by ${mention.subject}`, mention.eventId],
    ['Mapping', `${mapping.name}, version ${mapping.version}`, mapping.digest],
    ...(workflow ? [['Workflow', `${workflow.name}, version ${workflow.version}`, workflow.digest]] : []),
    ...steps.map((step) => ['Step', `${step.key}: ${step.state}`, step.digest]),
    ...actions.map(({ action, state, id }) => ['Action', `${action}: ${state}`, id]),
    ...decisions.flatMap(({ request, state, answer, decision }) => [
      ['Request', state, request.eventId],
      ...(decision ? [['Decision', `${answer} by ${decision.subject}`, decision.eventId]] : []),
    ]),
    ...handoffs.map(({ delegate, state, answer, request }) => [
      'Handoff',
      `${delegate}: ${answer ?? state}`,
      request.eventId,
    ]),
    ...reply.map(({ state, eventId }) => ['Reply', state, eventId]),
    ['Receipt', 'all of the above', digest],
  ]
  return table(['LINK', 'WHAT', 'ID OR DIGEST'], rows, '')
}

const VERDICTS = {
  holds: 'holds.',
  incomplete: 'could be checked only in part, since text has been purged. Nothing else failed.',
  failed: 'does NOT hold.',
}

function describeVerdict({ verdict, runId, digest, checks }: ReceiptVerdict): string {
  return [
    table(
      ['RESULT', 'CHECK'],
      checks.map(({ status, subject, claim }) => [status.replace('_', ' '), `${subject} ${claim}`]),
      '',
    ),
    printable(`The receipt of run ${runId} ${VERDICTS[verdict]}`),
    ...(verdict === 'failed'
      ? []
      : [`Its digest should be the one on the run's page, or in the audit log: ${digest}`]),
  ].join('\n\n')
}

const RIGHTS = [
  {
    verb: 'grant',
    isGranted: true,
    description: 'let a person read full receipts, which hold message text',
    done: 'may',
  },
  { verb: 'withdraw', isGranted: false, description: 'take that right back', done: 'may not' },
] as const

export function addReceiptCommands(program: Program): void {
  const receipt = program.command('receipt').description('prove what a run did, and on whose authority')
  receipt
    .command('show <run>')
    .description("print a run's receipt, of ids and hashes")
    .option(
      '--full',
      'as JSON, with the signed events and all text; takes a right of its own, and is audited',
    )
    .addHelpText('after', example('waggle receipt show RUN --full > receipt.json'))
    .action(async (id, { full }) => {
      if (!full)
        return print(
          program,
          await withApi(program, (api) => api.receipts.get.query({ id })),
          describeReceipt,
        )
      print(program, await withApi(program, (api) => api.receipts.full.mutate({ id })), (value) =>
        JSON.stringify(value, null, 2),
      )
    })
  receipt
    .command('verify <file>')
    .description('check a full receipt, offline; exits 1 unless every check passes')
    .option('--digest <hex>', "the receipt's digest, from the run's page or the audit log")
    .option('--allow-purged', 'exit 0 even if purged text leaves some checks unmade')
    .addHelpText('after', example('waggle receipt verify receipt.json'))
    .action(async (file, { digest, allowPurged }) => {
      const { verifyReceipt } = await import('@waggle/workflow')
      const result = verifyReceipt(await readText(file), digest)
      print(program, result, describeVerdict)
      if (result.verdict === 'failed' || (result.verdict === 'incomplete' && !allowPurged))
        process.exitCode = 1
    })
  for (const { verb, isGranted, description, done } of RIGHTS) {
    receipt
      .command(`${verb} <email>`)
      .description(description)
      .addHelpText('after', example(`waggle receipt ${verb} auditor@example.com`))
      .action(async (email) => {
        await withApi(program, (api) => api.receipts.setRight.mutate({ email, isGranted }))
        print(program, { email, isGranted }, () => `${email} ${done} read full receipts.`)
      })
  }
}
