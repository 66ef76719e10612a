import { randomBytes } from 'node:crypto'
import { audit, authorise, type Caller, DEFAULT_NAME } from '@waggle/access'
import { found, Refusal } from '@waggle/core/errors'
import { textSchema } from '@waggle/core/names'
import type { Project } from '@waggle/db'
import { z } from 'zod'
import { fold } from '../evidence/words.ts'
import { authorOf, changeProject, readableProject, visibleProjects } from './access.ts'
import { type ProjectInput, projectInput } from './input.ts'

const MAX_SLUG_LENGTH = 48

const details = z.strictObject({
  name: textSchema(200).describe("The project's name."),
  client: textSchema(200).nullish().describe('Whom the work is for.'),
  sector: textSchema(200).nullish().describe("The client's sector."),
  service: textSchema(500).nullish().describe('The service that is being designed.'),
})

export const createProjectInput = details.extend({
  fictional: z.boolean().default(false).describe('Its research is invented. Reports say so.'),
})
export const updateProjectInput = projectInput.extend(details.partial().shape)

export type ProjectView = Omit<Project, 'tenantId' | 'appId'>

export interface ProjectSummary extends ProjectView {
  counts: {
    evidence: number
    final: number
    drafts: number
    awaitingReview: number
    vetoed: number
    flagged: number
  }
}

export const projectView = ({ tenantId: _tenant, appId: _app, ...view }: Project): ProjectView => view

export const withRandomEnd = (start: string): string => `${start}-${randomBytes(4).toString('hex')}`

const slugOf = (name: string): string =>
  fold(name)
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, MAX_SLUG_LENGTH)
    .replace(/^-|-$/g, '') || 'project'

export const newProjectId = (name: string): string => withRandomEnd(slugOf(name))

export function createProject(
  caller: Caller,
  input: z.output<typeof createProjectInput>,
): Promise<ProjectView> {
  return createProjectWithId(caller, newProjectId(input.name), input)
}

/** For a caller that stores the id first, so that an interruption cannot lead to a second project. */
export async function createProjectWithId(
  caller: Caller,
  id: string,
  input: z.output<typeof createProjectInput>,
): Promise<ProjectView> {
  authorise(caller, 'design.write')
  const { actor, tenantId } = caller
  if (actor.kind === 'agent' && actor.projectId)
    throw new Refusal('forbidden', 'This agent is scoped to one project, and cannot create another.')
  return caller.db.prisma.$transaction(async (tx) => {
    const app = await tx.app.findFirst({
      where: caller.appId ? { id: caller.appId } : { tenantId, name: DEFAULT_NAME },
    })
    const project = await tx.project.create({
      data: {
        ...input,
        id,
        tenantId,
        appId: found(app, 'app').id,
        createdBy: authorOf(caller),
        members:
          actor.kind === 'person' && actor.role === 'lead' ? { create: { userId: actor.userId } } : undefined,
      },
    })
    await audit(tx, caller, { action: 'project.create', target: project.id, appId: project.appId })
    return projectView(project)
  })
}

/** The id and the fictional flag stay as they are. */
export function updateProject(
  caller: Caller,
  { projectId, ...data }: z.output<typeof updateProjectInput>,
): Promise<ProjectView> {
  return changeProject(caller, 'design.lead', projectId, async ({ tx, project, record }) => {
    const fields = details
      .keyof()
      .options.filter((field) => data[field] !== undefined && data[field] !== project[field])
    if (fields.length === 0) return projectView(project)
    await record('project.update', { fields })
    return projectView(await tx.project.update({ where: { id: projectId }, data }))
  })
}

async function summariser({ db }: Caller, ids: string[]): Promise<(project: Project) => ProjectSummary> {
  const where = { projectId: { in: ids } }
  const [evidence, artifacts] = await Promise.all([
    db.prisma.evidence.groupBy({ by: ['projectId'], where, _count: true }),
    db.prisma.artifact.groupBy({
      by: ['projectId', 'status', 'reviewState', 'flagged'],
      where: { ...where, status: { not: 'retired' } },
      _count: true,
    }),
  ])
  return (project) => {
    const count = (isCounted: (group: (typeof artifacts)[number]) => boolean): number =>
      artifacts.reduce(
        (sum, group) => sum + (group.projectId === project.id && isCounted(group) ? group._count : 0),
        0,
      )
    return {
      ...projectView(project),
      counts: {
        evidence: evidence.find(({ projectId }) => projectId === project.id)?._count ?? 0,
        final: count(({ status }) => status === 'final'),
        drafts: count(({ status }) => status === 'draft'),
        awaitingReview: count(({ reviewState }) => reviewState === 'awaiting'),
        vetoed: count(({ reviewState }) => reviewState === 'vetoed'),
        flagged: count(({ flagged }) => flagged),
      },
    }
  }
}

export async function listProjects(caller: Caller): Promise<ProjectSummary[]> {
  authorise(caller, 'design.read')
  const projects = await caller.db.prisma.project.findMany({
    where: visibleProjects(caller),
    orderBy: { changedAt: 'desc' },
  })
  return projects.map(
    await summariser(
      caller,
      projects.map(({ id }) => id),
    ),
  )
}

export async function openProject(caller: Caller, { projectId }: ProjectInput): Promise<ProjectSummary> {
  const project = await readableProject(caller, projectId)
  return (await summariser(caller, [projectId]))(project)
}
