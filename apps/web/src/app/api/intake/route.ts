import { admitForwardedEvent, mappingForIntakeSecret } from '@waggle/bridge'
import { parseJson } from '@waggle/core/json'
import { bearerTokenOf, boundedText, countRequest, route } from '@/http/route.ts'
import { runtime } from '@/http/runtime.ts'

/** What the relay itself takes over HTTP. */
const MAX_EVENT_BYTES = 1024 * 1024

/** Of the headers only the secret is read: who is asking comes from the event's signature and the mapping. */
export const POST = route(async (request) => {
  const { db, countCall } = runtime()
  const mappingId = await mappingForIntakeSecret(db, bearerTokenOf(request) ?? '').catch(
    async (error: unknown) => {
      await countRequest(request, null)
      throw error
    },
  )
  await countCall('intake', mappingId)
  const body = await boundedText(request, MAX_EVENT_BYTES)
  return Response.json(await admitForwardedEvent(db, mappingId, parseJson(body)))
})
