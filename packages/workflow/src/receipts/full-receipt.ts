import {
  audit,
  authoriseFullReceipts,
  type Caller,
  generatePrivateKey,
  Keyring,
  openerFor,
  publicKeyOf,
  sealerFor,
} from '@waggle/access'
import { missingRoles, Queue, type Worker } from '@waggle/bridge'
import { Refusal } from '@waggle/core/errors'
import { newId } from '@waggle/core/ids'
import { pollUntil } from '@waggle/core/loop'
import { keysFolder } from '@waggle/core/settings'
import { type ReceiptRequest, statement } from '@waggle/db'
import { notify } from '@waggle/db/notify'
import { findRun } from '../operations/run-work.ts'
import { receiptOf } from './build-receipt.ts'
import { loadRecords } from './records.ts'
import { type FullReceipt, withDigest } from './shape.ts'

const PATIENCE_MS = 30_000

/** The host opens the text itself. The web process cannot, so a runner answers for anyone else. */
export async function getFullReceipt(caller: Caller, { id }: { id: string }): Promise<FullReceipt> {
  const { db, settings, actor } = caller
  if (actor.kind !== 'person')
    return readFullReceipt(caller, new Keyring(keysFolder(settings), ['message']), id)

  await authoriseFullReceipts(caller)
  await findRun(caller, id)
  if ((await missingRoles(db)).includes('runner'))
    throw new Refusal('unavailable', 'No runner is running to open the text. Start `waggle up`.')
  const privateKey = generatePrivateKey()
  const where = { id: newId() }
  const expiresAt = new Date(Date.now() + PATIENCE_MS)
  await db.prisma.receiptRequest.create({
    data: { ...where, runId: id, userId: actor.userId, publicKey: publicKeyOf(privateKey), expiresAt },
  })
  try {
    await notify(db, Queue.receiptRequests)
    const answered = await pollUntil(expiresAt, async () => {
      const row = await db.prisma.receiptRequest.findUnique({ where })
      return row?.sealedAnswer || row?.logRef ? row : null
    })
    if (answered?.sealedAnswer) return JSON.parse(openerFor(privateKey)(answered.sealedAnswer))
    throw new Refusal(
      'unavailable',
      answered
        ? `The runner failed. On the host, run: waggle logs ${answered.logRef}`
        : 'No runner answered in time.',
    )
  } finally {
    await db.prisma.receiptRequest.deleteMany({ where })
  }
}

const claimRequests = statement<[], ReceiptRequest>(`
  WITH abandoned AS (DELETE FROM "ReceiptRequest" WHERE "expiresAt" < now() - interval '1 minute')
  UPDATE "ReceiptRequest" SET "isClaimed" = true WHERE NOT "isClaimed" AND "expiresAt" > now() RETURNING *`)

export async function answerReceiptRequests({ db, settings, keyring, log }: Worker): Promise<void> {
  const answer = async ({ userId, runId, publicKey }: ReceiptRequest): Promise<{ sealedAnswer: string }> => {
    const { tenantId, email, role } = await db.prisma.user.findUniqueOrThrow({ where: { id: userId } })
    const asker: Caller = {
      db,
      settings,
      tenantId,
      appId: null,
      actor: { kind: 'person', userId, email, role },
    }
    return {
      sealedAnswer: sealerFor(publicKey)(JSON.stringify(await readFullReceipt(asker, keyring, runId))),
    }
  }
  for (const request of await claimRequests(db)) {
    const data = await answer(request).catch((error: unknown) => ({
      logRef: log.failure('a full receipt failed', error),
    }))
    await db.prisma.receiptRequest.updateMany({ where: { id: request.id }, data })
  }
}

/** The right is checked and the read audited where the text is opened, so that no request row gets round either. */
async function readFullReceipt(caller: Caller, keyring: Keyring, runId: string): Promise<FullReceipt> {
  await authoriseFullReceipts(caller)
  const { prisma } = caller.db
  const { id, appId, mappingId } = await findRun(caller, runId)
  const records = await loadRecords(caller.db, id)
  const { mention, answers, parts, actions, steps } = records
  const receipt = receiptOf(records)
  await prisma.$transaction((tx) =>
    audit(tx, caller, { action: 'receipt.read_full', target: id, appId, detail: { digest: receipt.digest } }),
  )

  const open = (sealed: string | null): string | null => sealed && keyring.open('message', sealed)
  const openJson = (sealed: string | null): unknown => JSON.parse(open(sealed) ?? 'null')
  const [workflow, mappings, outputs] = await Promise.all([
    // As it was stored: loading it fills in defaults that were added after its digest was taken.
    prisma.workflowVersion.findFirst({
      where: {
        tenantId: caller.tenantId,
        name: records.run.workflow,
        version: records.workflow?.version ?? 0,
      },
    }),
    prisma.mappingVersion.findMany({
      where: { mappingId, version: { in: records.mappings.map(({ version }) => version) } },
    }),
    prisma.runStep.findMany({
      where: { runId: id, key: { in: steps.filter(({ digest }) => digest).map(({ key }) => key) } },
    }),
  ])
  return withDigest({
    receipt,
    events: Object.fromEntries(
      [mention, ...answers, ...parts].flatMap(({ eventId, sealedEvent }) =>
        eventId ? [[eventId, openJson(sealedEvent)]] : [],
      ),
    ),
    mappings: Object.fromEntries(mappings.map(({ version, document }) => [version, document])),
    workflow: workflow?.definition ?? records.workflow?.definition ?? null,
    outputs: Object.fromEntries(outputs.map(({ key, sealedOutput }) => [key, open(sealedOutput)])),
    arguments: Object.fromEntries(
      actions.map(({ id, salt, sealedArguments }) => [
        id,
        sealedArguments ? { salt, value: openJson(sealedArguments) } : null,
      ]),
    ),
  })
}
