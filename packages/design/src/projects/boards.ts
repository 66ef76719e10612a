import type { Caller } from '@waggle/access'
import { textSchema } from '@waggle/core/names'
import type { BoardLink } from '@waggle/db'
import { z } from 'zod'
import { artifactIdSchema, findArtifact } from '../artifacts/records.ts'
import { authorOf, changeProject, readableProject } from './access.ts'
import { type ProjectInput, projectInput } from './input.ts'

export const addBoardInput = projectInput.extend({
  url: textSchema(2000)
    .refine(
      (url) => /^https?:\/\/[^\s/@]+(?:[/?#]\S*)?$/i.test(url) && URL.canParse(url),
      'must be an http or https address with no sign-in',
    )
    .describe("The board's address. Waggle never fetches it."),
  title: textSchema(200).describe('What is on the board.'),
  artifactId: artifactIdSchema.optional().describe('The artifact that it belongs to.'),
})
export const boardInput = projectInput.extend({ boardId: z.uuid().describe("The link's id.") })

/** An address that is already linked gets the new title and artifact. */
export function addBoard(
  caller: Caller,
  { projectId, url, title, ...input }: z.output<typeof addBoardInput>,
): Promise<BoardLink> {
  return changeProject(caller, 'design.write', projectId, async ({ tx, record }) => {
    const artifactId = input.artifactId ? (await findArtifact(tx, projectId, input.artifactId)).id : null
    const known = await tx.boardLink.findFirst({ where: { projectId, url } })
    if (known?.title === title && known.artifactId === artifactId) return known
    const board = known
      ? await tx.boardLink.update({ where: { id: known.id }, data: { title, artifactId } })
      : await tx.boardLink.create({
          data: { projectId, url, title, artifactId, createdBy: authorOf(caller) },
        })
    await record('board.add', { boardId: board.id })
    return board
  })
}

export async function listBoards(caller: Caller, { projectId }: ProjectInput): Promise<BoardLink[]> {
  await readableProject(caller, projectId)
  return caller.db.prisma.boardLink.findMany({ where: { projectId }, orderBy: { id: 'asc' } })
}

export function removeBoard(
  caller: Caller,
  { projectId, boardId }: z.output<typeof boardInput>,
): Promise<{ removed: boolean }> {
  return changeProject(caller, 'design.write', projectId, async ({ tx, record }) => {
    const { count } = await tx.boardLink.deleteMany({ where: { projectId, id: boardId } })
    if (count > 0) await record('board.remove', { boardId })
    return { removed: count > 0 }
  })
}
