import { digestOf } from '@waggle/core/digest'
import { circumstancesOf, scopeDigest } from '../actions/circumstances.ts'
import type { RunContext } from '../engine/context.ts'
import type { DeliberateStep } from './deliberate.ts'

/** How many verified answers in a row prove a model, for one step under the same verifiers. */
const PROOF = 3

export interface Routes {
  /** In optimize mode, the model that has proved itself here. */
  proven: string | null
  record(results: { model: string; passed: boolean }[]): Promise<void>
}

/** What is learned in one tenant, channel, membership scope and mapping version is never used in another. */
export async function routesFor(
  { worker, job, workflow }: RunContext,
  step: DeliberateStep,
): Promise<Routes> {
  const { prisma } = worker.db
  const { tenantId, channelId, mappingVersion } = job.run
  const circumstances = await circumstancesOf(prisma, job.run)
  const setting = digestOf({
    mappingVersion,
    scope: scopeDigest(circumstances),
    workflow: workflow.digest,
    step: step.id,
  })
  const where = { tenantId, channelId, setting }
  const proven =
    circumstances.mode === 'optimize'
      ? await prisma.route.findMany({ where: { ...where, streak: { gte: PROOF } } })
      : []
  return {
    proven: step.models.find((model) => proven.some((route) => route.model === model)) ?? null,
    record: (results) =>
      job.commit(async (tx) => {
        for (const { model, passed } of results.toSorted((a, b) => a.model.localeCompare(b.model))) {
          await tx.route.upsert({
            where: { channelId_setting_model: { channelId, setting, model } },
            create: { ...where, model, streak: Number(passed) },
            update: { streak: passed ? { increment: 1 } : 0 },
          })
        }
      }),
  }
}
