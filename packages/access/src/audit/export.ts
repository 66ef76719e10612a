import { spreadsheetCsv } from '@waggle/core/csv'
import type { AuditEntry } from '@waggle/db'
import { z } from 'zod'
import { authorise, type Caller } from '../caller.ts'

const PAGE_SIZE = 1000
const CSV_COLUMNS = ['seq', 'at', 'actor', 'action', 'target', 'appId', 'detail', 'hash'] as const

export const exportAuditInput = z.strictObject({
  format: z.enum(['jsonl', 'csv']),
  /** The `nextCursor` of the piece before. */
  cursor: z.int32().nullish(),
})

/** How long the tenant's record says that the chain is, and its last hash. */
export interface ChainHead {
  length: number
  hash: string
}

/** Entries oldest first. The last page comes with the head as it was at that very moment. */
export function readChain(
  { db, tenantId }: Caller,
  after: number | undefined,
): Promise<{ entries: AuditEntry[]; head: ChainHead | null }> {
  return db.prisma.$transaction(
    async (tx) => {
      const entries = await tx.auditEntry.findMany({
        where: { tenantId, seq: { gt: after } },
        orderBy: { seq: 'asc' },
        take: PAGE_SIZE,
      })
      if (entries.length === PAGE_SIZE) return { entries, head: null }
      const { auditLength, auditHash } = await tx.tenant.findUniqueOrThrow({ where: { id: tenantId } })
      return { entries, head: { length: auditLength, hash: auditHash } }
    },
    { isolationLevel: 'RepeatableRead' },
  )
}

/** One piece of the file. Joined in order they make the whole, so no log is too long to export. */
export async function exportAudit(
  caller: Caller,
  { format, cursor }: z.output<typeof exportAuditInput>,
): Promise<{ text: string; nextCursor: number | null }> {
  authorise(caller, 'audit.read')
  const { entries, head } = await readChain(caller, cursor ?? undefined)
  const text =
    format === 'jsonl'
      ? [...entries, ...(head ? [{ head }] : [])].map((line) => `${JSON.stringify(line)}\n`).join('')
      : spreadsheetCsv(
          [
            ...(cursor ? [] : [[...CSV_COLUMNS]]),
            ...entries.map((entry) => CSV_COLUMNS.map((name) => entry[name])),
          ],
          { startsFile: !cursor },
        )
  return { text, nextCursor: head ? null : (entries.at(-1)?.seq ?? null) }
}
