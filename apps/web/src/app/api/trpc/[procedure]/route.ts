import { MAX_FILE_BYTES } from '@waggle/design/limits'
import { apiContextOf, MAX_BODY_BYTES, route, withBoundedBody } from '@/http/route.ts'
import { handleApiRequest } from '@/server/api.ts'
import { UPLOAD_PROCEDURES } from '@/server/routers/sd.ts'

const MAX_UPLOAD_BYTES = MAX_BODY_BYTES + Math.ceil((MAX_FILE_BYTES * 4) / 3)

export const POST = route(async (request) => {
  const context = await apiContextOf(request)
  const isUpload =
    context.caller && UPLOAD_PROCEDURES.some((name) => new URL(request.url).pathname.endsWith(`/${name}`))
  return handleApiRequest(
    await withBoundedBody(request, isUpload ? MAX_UPLOAD_BYTES : MAX_BODY_BYTES),
    context,
  )
})

export const GET = POST
