import { callerOfApiKey } from '@waggle/access'
import { Refusal } from '@waggle/core/errors'
import { answerMcpRequest } from '@waggle/tools/mcp'
import { bearerTokenOf, countRequest, MAX_BODY_BYTES, route, withBoundedBody } from '@/http/route.ts'
import { runtime } from '@/http/runtime.ts'

/** No cookie is read here, so no web page can use someone's session. */
export const POST = route(async (request) => {
  const caller = await callerOfApiKey(runtime(), bearerTokenOf(request) ?? '')
  await countRequest(request, caller)
  if (!caller) throw new Refusal('unauthenticated', "Send an agent's API key as a bearer token.")
  return answerMcpRequest(await withBoundedBody(request, MAX_BODY_BYTES), caller, runtime().log)
})
