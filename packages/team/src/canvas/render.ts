import type { Caller } from '@waggle/access'
import {
  type CanvasCheck,
  type CanvasRecords,
  type CanvasVerdict,
  checksNotRun,
  type RenderedCanvas,
  renderCanvas,
  verifyCanvas,
} from '@waggle/canvas'
import type { Transaction } from '@waggle/db'
import { type CanvasTarget, channelNameOf, findTarget, type ProjectInput, readProject } from '@waggle/design'
import type { z } from 'zod'
import type { inspectCanvasInput, verifyCanvasInput } from './inputs.ts'
import { loadRecords, type RenderOptions } from './load-records.ts'

const NO_CHANNEL = { channel: 'None is bound to this project', channelId: '' }

const readRecords = (
  caller: Caller,
  input: ProjectInput & RenderOptions,
  toVerify?: string,
): Promise<CanvasRecords> =>
  readProject(caller, input.projectId, (tx, project) => loadRecords(tx, project, input, toVerify))

export async function renderProjectCanvas(
  caller: Caller,
  input: ProjectInput & RenderOptions,
): Promise<RenderedCanvas> {
  return renderCanvas(await readRecords(caller, input))
}

export async function verifyProjectCanvas(
  caller: Caller,
  { markdown, contentHash, retrieved, ...input }: z.output<typeof verifyCanvasInput>,
): Promise<CanvasVerdict> {
  return verifyCanvas({
    markdown,
    contentHash,
    retrieved,
    records: await readRecords(caller, input, markdown),
  })
}

export interface CanvasInspection {
  checks: CanvasCheck[]
  /** What was last published, or else what would be. */
  markdown: string
  isPublished: boolean
}

/** What the channel showed when the relay was last read. */
async function headOf(tx: Transaction, target: CanvasTarget): Promise<string> {
  const { projectId, channelId, headId, eventId, markdown } = target
  if (!headId) return ''
  if (headId === eventId) return markdown ?? ''
  return (await tx.canvasEdit.findFirst({ where: { projectId, channelId, eventId: headId } }))?.content ?? ''
}

/** Makes the five checks of a channel's published index. With no channel it gives a preview. */
export function inspectCanvas(
  caller: Caller,
  { projectId, channelId }: z.output<typeof inspectCanvasInput>,
): Promise<CanvasInspection> {
  return readProject(caller, projectId, async (tx, project) => {
    const target = channelId ? await findTarget(tx, projectId, channelId) : null
    const options = target ? { channel: channelNameOf(target), channelId: target.uuid } : NO_CHANNEL
    const records = await loadRecords(tx, project, options, target?.markdown ?? '')
    if (!target?.markdown)
      return {
        markdown: renderCanvas(records).markdown,
        isPublished: false,
        checks: checksNotRun('Nothing is published yet.'),
      }
    const { markdown } = target
    const { checks } = verifyCanvas({ markdown, retrieved: await headOf(tx, target), records })
    return { markdown, isPublished: true, checks }
  })
}
