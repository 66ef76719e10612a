import { channelIdSchema, HEX_64 } from '@waggle/buzz/identifiers'
import { nameSchema, textSchema } from '@waggle/core/names'
import { projectInput } from '@waggle/design/project-input'
import { z } from 'zod'

/** The most that a Buzz relay stores, and the newline that `buzz canvas get` adds. */
const canvasSchema = z.string().max(262_145, 'is larger than any Canvas')
const kindsSchema = z.array(nameSchema).max(100)

export const canvasChannelInput = projectInput.extend({ channelId: channelIdSchema })
export const inspectCanvasInput = canvasChannelInput.partial({ channelId: true })
export const replaceCanvasInput = canvasChannelInput.extend({
  /** The newest edit that the lead has seen. */
  eventId: z.string().regex(HEX_64, 'must be an event id'),
})

export const renderCanvasInput = canvasChannelInput.extend({
  channel: textSchema(500),
  fictional: z.boolean().default(false),
  planned: kindsSchema.default([]),
})
/** What a render was asked for and what came of it, which is enough to make it again. */
export const canvasManifestSchema = renderCanvasInput.extend({
  contentHash: z.string().regex(HEX_64, 'must be a SHA-256 hash'),
})
export const verifyCanvasInput = canvasManifestSchema.extend({
  markdown: canvasSchema,
  retrieved: canvasSchema.optional(),
})

export const plannedKindsInput = projectInput.extend({ kinds: kindsSchema })
export const addObservedInput = projectInput.extend({ text: textSchema(200), kind: nameSchema.optional() })
export const removeObservedInput = projectInput.extend({ id: z.uuid() })
