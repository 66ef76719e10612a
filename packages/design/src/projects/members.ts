import { authorise, type Caller, emailSchema } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import type { User } from '@waggle/db'
import type { z } from 'zod'
import { changeProject, readableProject } from './access.ts'
import { type ProjectInput, projectInput } from './input.ts'

export const memberInput = projectInput.extend({
  email: emailSchema.describe("The person's e-mail address."),
})
type MemberInput = z.output<typeof memberInput>

export type Member = Pick<User, 'email' | 'name' | 'role'>

const MEMBER = { select: { email: true, name: true, role: true }, orderBy: { email: 'asc' } } as const

/** Administrators reach every project without being listed. */
export async function listMembers(caller: Caller, { projectId }: ProjectInput): Promise<Member[]> {
  await readableProject(caller, projectId)
  return caller.db.prisma.user.findMany({ where: { projects: { some: { projectId } } }, ...MEMBER })
}

/** The leads and viewers who are not yet members. */
export async function listCandidates(caller: Caller, { projectId }: ProjectInput): Promise<Member[]> {
  authorise(caller, 'design.lead')
  const { tenantId } = await readableProject(caller, projectId)
  return caller.db.prisma.user.findMany({
    where: { tenantId, role: { in: ['lead', 'viewer'] }, projects: { none: { projectId } } },
    ...MEMBER,
  })
}

export function addMember(caller: Caller, { projectId, email }: MemberInput): Promise<Member> {
  return changeProject(caller, 'design.lead', projectId, async ({ tx, record }) => {
    const user = await tx.user.findUnique({ where: { email_tenantId: { email, tenantId: caller.tenantId } } })
    if (!user)
      throw new Refusal('not_found', 'Nobody here has that address. An administrator can invite them.')
    if (user.role === 'operator')
      throw new Refusal(
        'invalid',
        'Operators see no research. An administrator can make them a lead or a viewer.',
      )
    const { count } = await tx.projectMember.createMany({
      data: { projectId, userId: user.id },
      skipDuplicates: true,
    })
    if (count > 0) await record('project.add_member', { email })
    return { email, name: user.name, role: user.role }
  })
}

export function removeMember(
  caller: Caller,
  { projectId, email }: MemberInput,
): Promise<{ removed: boolean }> {
  return changeProject(caller, 'design.lead', projectId, async ({ tx, record }) => {
    const { count } = await tx.projectMember.deleteMany({ where: { projectId, user: { email } } })
    if (count > 0) await record('project.remove_member', { email })
    return { removed: count > 0 }
  })
}
