import { renderMetrics } from '@waggle/bridge/metrics'
import { Refusal } from '@waggle/core/errors'
import { sha256Hex } from '@waggle/core/ids'
import { bearerTokenOf, route } from '@/http/route.ts'
import { runtime } from '@/http/runtime.ts'

export const dynamic = 'force-dynamic'

/** The figures span every tenant, so no session or API key opens them. */
export const GET = route(async (request) => {
  const { db, settings, log } = runtime()
  const token = settings.WAGGLE_METRICS_TOKEN
  if (!token) throw new Refusal('not_found', 'There are no metrics until WAGGLE_METRICS_TOKEN is set.')
  // Comparing digests takes a time that tells nothing of the token.
  if (sha256Hex(bearerTokenOf(request) ?? '') !== sha256Hex(token))
    throw new Refusal('unauthenticated', 'The metrics token is missing or wrong.')
  const { text, contentType } = await renderMetrics(db, (error) =>
    log.failure('metrics could not be read', error),
  )
  return new Response(text, { headers: { 'content-type': contentType, 'cache-control': 'no-store' } })
})
