import { NextRequest } from 'next/server'
import NextAuth from 'next-auth'
import { authOptions } from '@/http/auth-options.ts'
import { countRequest, route, withBoundedBody } from '@/http/route.ts'

const MAX_BODY_BYTES = 16_000

export const POST = route(async (request, context: { params: Promise<{ nextauth: string[] }> }) => {
  await countRequest(request, null)
  return NextAuth(
    new NextRequest(await withBoundedBody(request, MAX_BODY_BYTES)),
    context,
    authOptions(request),
  )
})

export const GET = POST
