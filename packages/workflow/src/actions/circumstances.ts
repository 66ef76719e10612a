import type { ClaimedRun, RunJob } from '@waggle/bridge'
import { digestOf } from '@waggle/core/digest'
import { type AppMode, statement, type Transaction } from '@waggle/db'

export interface Circumstances {
  mode: AppMode
  mappingVersion: number
  roster: Record<string, string> | null
  /** Whether a reader is following the channel, so that `roster` is the relay's own as of now. */
  isRosterLive: boolean
  isCancelled: boolean
}

/** SQL for the `Circumstances` of the run `r`. */
export const CIRCUMSTANCES = `(SELECT mode::text FROM "App" WHERE id = r."appId") AS mode,
  (SELECT version FROM "Mapping" WHERE id = r."mappingId") AS "mappingVersion",
  (SELECT roster FROM "Channel" WHERE id = r."channelId") AS roster, r."cancelledBy" IS NOT NULL AS "isCancelled",
  EXISTS (SELECT FROM "Channel" c JOIN "LiveProcess" p ON p.id = c."leaseOwner" WHERE c.id = r."channelId" AND c."readerState" = 'live') AS "isRosterLive"`

const selectCircumstances = statement<[runId: string], Circumstances>(
  `SELECT ${CIRCUMSTANCES} FROM "Run" r WHERE id = $1::uuid`,
)

export async function circumstancesOf(tx: Transaction, run: ClaimedRun): Promise<Circumstances> {
  return (await selectCircumstances(tx, run.id))[0] as Circumstances
}

/** The membership scope: who can see and speak in the channel, and in what role. */
export const scopeDigest = ({ roster }: Circumstances): string => digestOf(roster)

export function deciders(
  job: RunJob,
  circumstances: Pick<Circumstances, 'roster'>,
  rights: string[],
): string[] {
  return job.mapping.document.actors
    .map(({ pubkey }) => pubkey)
    .filter((pubkey) => mayDecide(job, circumstances, pubkey, rights))
}

export function mayDecide(
  { mapping, run }: RunJob,
  { roster }: Pick<Circumstances, 'roster'>,
  pubkey: string,
  rights: string[],
): boolean {
  const role = roster?.[pubkey]
  return role !== 'bot' && mapping.denial(run.channelUuid, pubkey, role !== undefined, ...rights) === null
}
