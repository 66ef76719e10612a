import { readFileSync } from 'node:fs'
import { appRouter } from '@waggle/web/api'
import { appFiles } from '../support/app-files.ts'
import { PROCEDURES, ROUTES } from './expectations.ts'

export const existingProcedures = () => Object.keys(appRouter._def.procedures)

/** `METHOD /pattern` for each page and each method of each route. */
export const existingRoutes = () =>
  appFiles().flatMap(({ file, path, kind }) => {
    const methods =
      kind === 'page'
        ? ['GET']
        : readFileSync(file, 'utf8').match(/\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/g)
    return [...new Set(methods)].map((method) => `${method} ${path}`)
  })

export async function send(world, caller, { method = 'GET', path, json, form, accept }) {
  const headers = {
    ...world.headers[caller],
    ...(json && { 'content-type': 'application/json' }),
    ...(accept && { accept }),
  }
  const body = json ? JSON.stringify(json) : form && new URLSearchParams(form)
  const response = await fetch(world.url + path, { method, headers, body, redirect: 'manual' })
  const text = await response.text()
  // Within a frame that loads in the browser, Next can only stream a page's "not found", after the status has gone.
  const isStreamedNotFound = response.ok && text.includes('NEXT_HTTP_ERROR_FALLBACK;404')
  return {
    status: isStreamedNotFound ? 404 : response.status,
    sent: `${path} ${body}`,
    text: `${JSON.stringify([...response.headers])}\n${text}`,
  }
}

export function requestTo(procedure, input) {
  const path = `/api/trpc/${procedure}`
  if (appRouter._def.procedures[procedure]._def.type === 'mutation')
    return { method: 'POST', path, json: input ?? {} }
  return { path: input ? `${path}?input=${encodeURIComponent(JSON.stringify(input))}` : path }
}

const TARGETS = [
  ...Object.entries(PROCEDURES).map(([name, [statuses, input]]) => ({
    name,
    statuses,
    make: async (world) => requestTo(name, await input?.(world)),
  })),
  ...Object.entries(ROUTES).map(([name, [statuses, request]]) => {
    const [method, path] = name.split(' ')
    return { name, statuses, make: async (world) => ({ method, path, ...(await request?.(world)) }) }
  }),
]

/** Sends every request as each of the callers. `isAudited` says whether it added to the first tenant's audit log. */
export async function walk(world, callers) {
  const auditLength = () => world.prisma.auditEntry.count({ where: { tenantId: world.host.tenantId } })
  const visits = []
  for (const { name, statuses, make } of TARGETS) {
    let request = null
    for (const caller of callers) {
      request ??= await make(world)
      const before = await auditLength()
      const response = await send(world, caller, request)
      visits.push({ name, caller, statuses, ...response, isAudited: (await auditLength()) > before })
      if (request.method === 'POST' && response.status === 200) request = null
    }
  }
  return visits
}
