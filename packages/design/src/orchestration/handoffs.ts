import type { Caller } from '@waggle/access'
import { assertNoProblems, found, Refusal } from '@waggle/core/errors'
import { nameSchema, textSchema } from '@waggle/core/names'
import type { Handoff } from '@waggle/db'
import { z } from 'zod'
import { artifactIdSchema, findArtifact } from '../artifacts/records.ts'
import { assertEvidenceExists, evidenceIdSchema } from '../evidence/facts.ts'
import { methodOf, ROLES } from '../practice/index.ts'
import { authorOf, type Change, changeProject } from '../projects/access.ts'
import { projectInput } from '../projects/input.ts'

export const handoffInput = projectInput.extend({
  type: z
    .enum(['task', 'review', 'repair', 'question', 'decision'])
    .describe('A task names a method; a review or a repair names artifacts; a decision goes to the lead.'),
  to: z.enum([...ROLES, 'lead']).describe('The role that takes it.'),
  summary: textSchema(4000).describe('What is asked for, and when it is done.'),
  methodId: nameSchema.optional().describe('The method to follow.'),
  artifactIds: z.array(artifactIdSchema).max(50).default([]).describe('The artifacts that it is about.'),
  evidenceIds: z.array(evidenceIdSchema).max(200).default([]).describe('The evidence to start from.'),
})
type HandoffInput = z.output<typeof handoffInput>

export const closeHandoffInput = projectInput.extend({
  handoffId: z.uuid().describe("The handoff's id."),
  status: z.enum(['done', 'declined']).describe('How it ended.'),
})

function assertFitsType({ type, to, methodId, artifactIds }: HandoffInput): void {
  const needs = [
    { field: 'methodId', message: 'is required', isUnmet: type === 'task' && !methodId },
    {
      field: 'artifactIds',
      message: 'must name an artifact',
      isUnmet: ['review', 'repair'].includes(type) && artifactIds.length === 0,
    },
    { field: 'to', message: 'must be lead', isUnmet: type === 'decision' && to !== 'lead' },
  ]
  assertNoProblems(
    `That is not a whole ${type} handoff.`,
    needs.flatMap(({ isUnmet, ...problem }) => (isUnmet ? problem : [])),
  )
}

/** An equal handoff that is still open is returned instead of a second one. */
export async function openHandoff(
  { tx, record }: Change,
  from: string,
  input: HandoffInput,
): Promise<Handoff> {
  const { projectId, artifactIds, evidenceIds } = input
  assertFitsType(input)
  const methodId = input.methodId ? methodOf(input.methodId).id : null
  for (const id of artifactIds) await findArtifact(tx, projectId, id)
  await assertEvidenceExists(
    tx,
    projectId,
    evidenceIds.map((id, index) => ({ field: `evidenceIds[${index}]`, id })),
  )
  const data = { ...input, methodId, from }
  const equal = await tx.handoff.findFirst({
    where: {
      ...data,
      status: 'open',
      artifactIds: { equals: artifactIds },
      evidenceIds: { equals: evidenceIds },
    },
  })
  if (equal) return equal
  const handoff = await tx.handoff.create({ data })
  await record('handoff.open', { handoffId: handoff.id, type: handoff.type, to: handoff.to })
  return handoff
}

export function handOff(caller: Caller, input: HandoffInput): Promise<Handoff> {
  return changeProject(caller, 'design.write', input.projectId, (change) =>
    openHandoff(change, authorOf(caller), input),
  )
}

export function closeHandoff(
  caller: Caller,
  { projectId, handoffId, status }: z.output<typeof closeHandoffInput>,
): Promise<Handoff> {
  return changeProject(caller, 'design.write', projectId, async ({ tx, record }) => {
    const handoff = found(await tx.handoff.findUnique({ where: { projectId, id: handoffId } }), 'handoff')
    if (handoff.to === 'lead' && caller.actor.kind === 'agent')
      throw new Refusal('forbidden', 'This handoff is for the lead to close.')
    if (handoff.status === status) return handoff
    if (handoff.status !== 'open')
      throw new Refusal('conflict', `The handoff is already ${handoff.status}. Open a new one.`)
    await record('handoff.close', { handoffId, status })
    return tx.handoff.update({ where: { id: handoffId }, data: { status, closedBy: authorOf(caller) } })
  })
}
