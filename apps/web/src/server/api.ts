import { fetchRequestHandler } from '@trpc/server/adapters/fetch'
import { accountRouter } from './routers/account.ts'
import { alertsRouter } from './routers/alerts.ts'
import { appsRouter } from './routers/apps.ts'
import { auditRouter } from './routers/audit.ts'
import { canvasRouter } from './routers/canvas.ts'
import { connectorsRouter } from './routers/connectors.ts'
import { engagementsRouter } from './routers/engagements.ts'
import { governanceRouter } from './routers/governance.ts'
import { keysRouter } from './routers/keys.ts'
import { mappingsRouter } from './routers/mappings.ts'
import { modelsRouter } from './routers/models.ts'
import {
  channelsRouter,
  deadLettersRouter,
  inboxRouter,
  operationsRouter,
  outboxRouter,
  runsRouter,
} from './routers/operations.ts'
import { peopleRouter } from './routers/people.ts'
import { receiptsRouter } from './routers/receipts.ts'
import { restoreRouter } from './routers/restore.ts'
import { sdRouter } from './routers/sd.ts'
import { vaultRouter } from './routers/vault.ts'
import { workflowsRouter } from './routers/workflows.ts'
import { type ApiContext, router } from './trpc.ts'

export { errorResponse } from './trpc.ts'

export const appRouter = router({
  account: accountRouter,
  alerts: alertsRouter,
  apps: appsRouter,
  audit: auditRouter,
  canvas: canvasRouter,
  channels: channelsRouter,
  deadLetters: deadLettersRouter,
  engagements: engagementsRouter,
  inbox: inboxRouter,
  keys: keysRouter,
  connectors: connectorsRouter,
  governance: governanceRouter,
  mappings: mappingsRouter,
  workflows: workflowsRouter,
  models: modelsRouter,
  operations: operationsRouter,
  outbox: outboxRouter,
  people: peopleRouter,
  receipts: receiptsRouter,
  restore: restoreRouter,
  runs: runsRouter,
  sd: sdRouter,
  vault: vaultRouter,
})

export type AppRouter = typeof appRouter

/** Serves the dashboard, scripts and the CLI alike. It imports nothing of Next, so the CLI can call it in process. */
export function handleApiRequest(req: Request, context: ApiContext): Promise<Response> {
  return fetchRequestHandler({
    endpoint: '/api/trpc',
    req,
    router: appRouter,
    allowBatching: false,
    createContext: () => context,
  })
}
