import { type AuditedChange, audit, authorise, type Caller, describeActor, scopeOf } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import type { Prisma, Project, Transaction } from '@waggle/db'

export const UNRESOLVED = 'unresolved'
/** Room for the largest import on a busy server, and for whoever waits behind it. */
const TRANSACTION_MS = 300_000

/** The host could be anyone who can read the data folder, so it is not given a name. */
export const authorOf = ({ actor }: Caller): string =>
  actor.kind === 'host' ? UNRESOLVED : describeActor(actor)

export function visibleProjects(caller: Caller): Prisma.ProjectWhereInput {
  const { actor } = caller
  if ('projectId' in actor && actor.projectId) return { ...scopeOf(caller), id: actor.projectId }
  if (actor.kind !== 'person' || actor.role === 'admin') return scopeOf(caller)
  return { ...scopeOf(caller), members: { some: { userId: actor.userId } } }
}

async function findVisible(tx: Transaction, caller: Caller, id: string): Promise<Project> {
  const project = await tx.project.findFirst({ where: { id, AND: visibleProjects(caller) } })
  if (project) return project
  throw new Refusal(
    'not_found',
    'No such project among yours. List your projects, or ask its lead to add you.',
  )
}

export async function readableProject(caller: Caller, projectId: string): Promise<Project> {
  authorise(caller, 'design.read')
  return findVisible(caller.db.prisma, caller, projectId)
}

/** For a read of several queries that must all see the same moment. */
export async function readProject<Result>(
  caller: Caller,
  projectId: string,
  read: (tx: Transaction, project: Project) => Promise<Result>,
): Promise<Result> {
  authorise(caller, 'design.read')
  return caller.db.prisma.$transaction(async (tx) => read(tx, await findVisible(tx, caller, projectId)), {
    isolationLevel: 'RepeatableRead',
  })
}

export interface Change {
  tx: Transaction
  project: Project
  /** Audits the change. Ids and counts only: research text can be withdrawn, and the audit log cannot be erased. */
  record(action: string, detail?: AuditedChange['detail']): Promise<void>
}

/** Runs a change under the project's lock, so that whatever it reads of the project stays true until it commits. */
export async function changeProject<Result>(
  caller: Caller,
  permission: 'design.write' | 'design.lead',
  projectId: string,
  change: (change: Change) => Promise<Result>,
): Promise<Result> {
  authorise(caller, permission)
  return caller.db.prisma.$transaction(
    async (tx) => {
      await tx.$executeRaw`
        SELECT FROM "Project" WHERE id = ${projectId} AND "tenantId" = ${caller.tenantId}::uuid FOR NO KEY UPDATE`
      const project = await findVisible(tx, caller, projectId)
      const record: Change['record'] = async (action, detail) => {
        await tx.project.update({
          where: { id: projectId },
          data: { version: { increment: 1 }, changedAt: new Date() },
        })
        await audit(tx, caller, { action, target: projectId, appId: project.appId, detail })
      }
      return change({ tx, project, record })
    },
    { timeout: TRANSACTION_MS },
  )
}
