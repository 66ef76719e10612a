import { authorise, type Caller } from '@waggle/access'
import { readableProject } from '../projects/access.ts'
import type { ProjectInput } from '../projects/input.ts'
import { explainCanvasFault } from './faults.ts'
import { type CanvasTarget, channelNameOf, NEWEST_EDIT_FIRST, targetsOf } from './targets.ts'

export interface EditSummary {
  eventId: string
  pubkey: string
  /** Who the mapping said that key was. */
  author: string | null
  editedAt: Date
}

export interface ChannelCanvas {
  channelId: string
  channel: string
  /** `published` means that the relay gave back an index of the records as they are now. */
  status: 'published' | 'pending' | 'conflict' | 'failing' | 'paused'
  /** The status as a sentence, with none of users' text in it. */
  explanation: string
  eventId: string | null
  publishedAt: Date | null
  /** When the relay was last read. */
  checkedAt: Date | null
  /** The newest edit that holds publishing back. */
  conflict: EditSummary | null
}

export interface CanvasState {
  /** One or two sentences for each channel, with none of users' text in them. */
  summary: string
  channels: ChannelCanvas[]
}

function statusOf(target: CanvasTarget, hasConflict: boolean): [ChannelCanvas['status'], string] {
  if (hasConflict)
    return [
      'conflict',
      "Someone else wrote this Canvas, so the index is held back. The project's lead can replace it.",
    ]
  if (target.pausedAt) return ['paused', 'The channel is paused, so nothing is published.']
  if (target.fault) return ['failing', `${explainCanvasFault(target.fault)} Waggle keeps trying.`]
  if (target.marker === target.currentMarker && target.headId === target.eventId)
    return ['published', 'The Canvas matches the records, and was read back from the relay.']
  return [
    'pending',
    target.hasWorker
      ? 'The Canvas is being brought up to date.'
      : 'The Canvas is waiting, because no canvas worker is reporting.',
  ]
}

/** How the Canvas stands in each channel that is bound to the project. It holds nobody's text. */
export async function canvasState(caller: Caller, { projectId }: ProjectInput): Promise<CanvasState> {
  await readableProject(caller, projectId)
  const { prisma } = caller.db
  const channels: ChannelCanvas[] = []
  for (const target of await targetsOf(prisma, projectId)) {
    const { channelId, uuid, eventId, publishedAt, checkedAt } = target
    const conflict = await prisma.canvasEdit.findFirst({
      where: { projectId, channelId, settledAt: null },
      select: { eventId: true, pubkey: true, author: true, editedAt: true },
      orderBy: NEWEST_EDIT_FIRST,
    })
    const [status, explanation] = statusOf(target, conflict !== null)
    channels.push({
      channelId: uuid,
      channel: channelNameOf(target),
      status,
      explanation,
      eventId,
      publishedAt,
      checkedAt,
      conflict,
    })
  }
  const lines = channels.map(({ channelId, explanation }) =>
    channels.length > 1 ? `Channel ${channelId}: ${explanation}` : explanation,
  )
  return {
    summary: lines.join('\n') || 'No channel is bound to this project, so it has no Canvas.',
    channels,
  }
}

/** Has the worker read the relay and render again. It replaces nobody's edit, and writes nothing if nothing differs. */
export async function refreshCanvas(caller: Caller, { projectId }: ProjectInput): Promise<CanvasState> {
  authorise(caller, 'design.write')
  await readableProject(caller, projectId)
  await caller.db.prisma.canvasPublication.updateMany({
    where: { projectId },
    data: { requests: { increment: 1 } },
  })
  return canvasState(caller, { projectId })
}
