import { type NextRequest, NextResponse } from 'next/server'

const policyWith = (nonce: string): string =>
  [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; ')

/** Gives each page a policy with a fresh nonce. Next finds the nonce in the request's copy and puts it on its scripts. */
export function proxy(request: NextRequest): NextResponse {
  const nonce = btoa(crypto.randomUUID())
  const headers = new Headers(request.headers)
  headers.set('content-security-policy', policyWith(nonce))
  headers.set('x-nonce', nonce)
  headers.set('x-page', request.nextUrl.pathname + request.nextUrl.search)
  const response = NextResponse.next({ request: { headers } })
  response.headers.set('content-security-policy', policyWith(nonce))
  return response
}

export const config = { matcher: '/((?!api/|healthz$|_next/static/).*)' }
