// Every procedure, route and page needs a row here. Both the walk and the canary test go through all of them.

import { createApiKey, createApp, generateSigner, inviteUser, setCredential } from '@waggle/access'
import { disconnectMapping, setAlert } from '@waggle/bridge'
import { useModel } from '../support/model-server.ts'
import { shopManifest } from '../support/shop.ts'
import { canvasProcedures } from './canvas.ts'
import { designProcedures, MCP_REQUEST } from './design.ts'
import { engagementProcedures } from './engagements.ts'
import { PASSWORD, uniqueName } from './world.ts'

/** `stranger` administers another tenant. `pinned` is an administrator's key, pinned to an app that owns none of the inputs. */
export const CALLERS = ['nobody', 'agent', 'viewer', 'lead', 'stranger', 'pinned', 'operator', 'admin']

const everyone = (status) => Object.fromEntries(CALLERS.map((name) => [name, status]))

// The status that each caller gets.
export const PUBLIC = everyone(200)
const SIGNED_IN = { ...PUBLIC, nobody: 401 }
const PEOPLE = { ...SIGNED_IN, agent: 403 }
const OPERATORS = { ...PEOPLE, viewer: 403, lead: 403 }
const ADMINS = { ...OPERATORS, operator: 403, pinned: 403 }
// For an input that names a row, which outsiders must not be able to tell from a missing one.
const OPERATORS_OF_IT = { ...OPERATORS, stranger: 404, pinned: 404 }
const ADMINS_OF_IT = { ...ADMINS, stranger: 404 }

const reason = 'walking'
const named = () => ({ name: uniqueName() })
const newLetter = async (world) => ({ ids: [(await world.newDeadLetter()).id], reason })
const newUser = async (world) => ({ email: await world.newUser('viewer') })
const newMapping = async (world) => ({ name: (await world.newMapping()).name, reason })
const newWorkflow = () => ({
  source: JSON.stringify({ ...named(), steps: [{ id: 'reply', type: 'reply', text: 'Hello.' }] }),
})
const answeredRun = ({ answered }) => ({ id: answered.runs[0].id })
const webhookOf = ({ clerk, secrets }) => `${clerk.shop.url}/hooks/${secrets.connectorKey}`
async function newAlert(world) {
  const input = named()
  await setAlert(world.host, { ...input, conditions: ['stalled'], url: webhookOf(world) })
  return input
}
const newEmail = () => `${uniqueName()}@example.test`

/** `path: [statuses, input]`. An input is made of real rows, and is made again after each change that it causes. */
export const PROCEDURES = {
  'account.me': [SIGNED_IN],
  // With a wrong password, since the right one would end the session that the walk goes on with.
  'account.changePassword': [
    { ...everyone(400), nobody: 401, agent: 403, pinned: 403 },
    () => ({ current: 'not the password', password: PASSWORD }),
  ],
  'account.join': [
    PUBLIC,
    async (world) => ({ token: await world.newInvitation(), name: 'New', password: PASSWORD }),
  ],
  'alerts.list': [ADMINS],
  'alerts.set': [ADMINS, (world) => ({ ...named(), url: webhookOf(world) })],
  'alerts.remove': [ADMINS_OF_IT, newAlert],
  'alerts.test': [ADMINS_OF_IT, newAlert],
  'apps.list': [SIGNED_IN],
  'apps.create': [ADMINS, named],
  'audit.list': [ADMINS, () => ({ limit: 500 })],
  'audit.actions': [ADMINS],
  'audit.verify': [ADMINS, () => ({})],
  'audit.export': [ADMINS, () => ({ format: 'jsonl' })],
  'channels.list': [OPERATORS],
  'channels.pause': [
    OPERATORS_OF_IT,
    async (world) => ({ channel: (await world.newMapping()).channels[0].id, reason }),
  ],
  'channels.resume': [
    OPERATORS_OF_IT,
    async (world) => {
      const [{ id: uuid }] = (await world.newMapping()).channels
      await world.prisma.channel.updateMany({ where: { uuid }, data: { pausedAt: new Date() } })
      return { channel: uuid, reason }
    },
  ],
  'connectors.list': [ADMINS],
  'connectors.get': [ADMINS_OF_IT, () => ({ name: 'shop' })],
  'connectors.save': [
    ADMINS,
    ({ clerk }) => ({ source: JSON.stringify({ ...shopManifest(clerk.shop.url), ...named() }) }),
  ],
  'connectors.setGrant': [ADMINS_OF_IT, () => ({ app: 'second', connector: 'shop', isGranted: true })],
  'connectors.setPolicy': [
    ADMINS_OF_IT,
    () => ({ app: 'second', connector: 'shop', action: 'refund', effect: 'deny' }),
  ],
  'deadLetters.list': [OPERATORS],
  'deadLetters.retry': [OPERATORS_OF_IT, newLetter],
  'deadLetters.dismiss': [OPERATORS_OF_IT, newLetter],
  'governance.asks': [OPERATORS, () => ({ kind: 'approval' })],
  'governance.actions': [OPERATORS],
  'governance.runWork': [OPERATORS_OF_IT, answeredRun],
  ...engagementProcedures(ADMINS, SIGNED_IN),
  'governance.modes': [OPERATORS],
  'governance.setMode': [
    ADMINS_OF_IT,
    async ({ host }) => ({ app: (await createApp(host, named())).name, mode: 'optimize', reason }),
  ],
  'governance.reconcile': [
    { ...ADMINS_OF_IT, pinned: 404 },
    async ({ clerk }) => ({ id: (await clerk.newDoubt()).id, tookEffect: true, reason }),
  ],
  'governance.cancelRun': [
    OPERATORS_OF_IT,
    async ({ clerk }) => ({ id: (await clerk.newRequest()).runId, reason }),
  ],
  'inbox.list': [OPERATORS],
  'inbox.get': [OPERATORS_OF_IT, ({ answered }) => ({ id: answered.id })],
  'keys.list': [PEOPLE],
  'keys.create': [PEOPLE, named],
  'keys.revoke': [
    { ...everyone(404), nobody: 401, agent: 403, admin: 200 },
    async ({ host }) => ({ id: (await createApiKey(host, { ...named(), agent: 'other' })).id }),
  ],
  'mappings.list': [ADMINS],
  'mappings.get': [ADMINS_OF_IT, () => ({ name: 'support' })],
  'mappings.survey': [
    ADMINS_OF_IT,
    ({ document, relay }) => ({ credential: document.agents[0].credential, relay: relay.url }),
  ],
  'mappings.preview': [{ ...ADMINS, stranger: 400 }, ({ document }) => ({ source: document })],
  'mappings.save': [
    { ...ADMINS, stranger: 400 },
    async (world) => ({ source: await world.newDocument(), basedOn: 0 }),
  ],
  'mappings.rotateSigner': [
    ADMINS_OF_IT,
    async (world) => ({
      ...(await newMapping(world)),
      agent: 'spare',
      credential: (await world.newDocument()).agents[0].credential,
    }),
  ],
  'mappings.disconnect': [ADMINS_OF_IT, newMapping],
  'mappings.reconnect': [
    ADMINS_OF_IT,
    async (world) => {
      const action = await newMapping(world)
      await disconnectMapping(world.host, action)
      return action
    },
  ],
  'mappings.revoke': [ADMINS_OF_IT, newMapping],
  'mappings.rotateIntakeSecret': [ADMINS_OF_IT, async (world) => ({ name: (await world.newMapping()).name })],
  'mappings.removeIntakeSecret': [ADMINS_OF_IT, async (world) => ({ name: (await world.newMapping()).name })],
  'models.list': [ADMINS],
  'models.set': [
    ADMINS,
    ({ secrets }) => ({ ...named(), provider: 'openai', modelId: 'any', apiKey: secrets.modelKey }),
  ],
  'models.remove': [
    ADMINS_OF_IT,
    async ({ host, model }) => {
      const input = named()
      await useModel(host, model, input)
      return input
    },
  ],
  'operations.overview': [OPERATORS],
  'operations.activity': [OPERATORS],
  'operations.health': [OPERATORS],
  'operations.doctor': [OPERATORS],
  'operations.why': [OPERATORS, ({ answered }) => ({ event: answered.eventId })],
  'operations.dismissForeignUse': [
    OPERATORS_OF_IT,
    async ({ prisma, answered }) => {
      const { eventId, runs } = answered
      await prisma.signer.update({ where: { id: runs[0].signerId }, data: { foreignEventId: eventId } })
      return { signer: runs[0].signerId, eventId, reason }
    },
  ],
  'outbox.list': [OPERATORS],
  'people.list': [ADMINS],
  'people.setRole': [ADMINS_OF_IT, async (world) => ({ ...(await newUser(world)), role: 'lead' })],
  'people.remove': [ADMINS_OF_IT, newUser],
  'people.resetPassword': [ADMINS_OF_IT, newUser],
  'people.invitations': [ADMINS],
  'people.invite': [ADMINS, () => ({ email: newEmail(), role: 'viewer' })],
  'people.revokeInvitation': [
    ADMINS_OF_IT,
    async ({ host }) => {
      const email = newEmail()
      await inviteUser(host, { email, role: 'viewer' })
      return { email }
    },
  ],
  'receipts.get': [OPERATORS_OF_IT, answeredRun],
  // No role has the right.
  'receipts.full': [{ ...everyone(403), nobody: 401 }, answeredRun],
  'receipts.setRight': [ADMINS_OF_IT, async (world) => ({ ...(await newUser(world)), isGranted: true })],
  'restore.get': [OPERATORS],
  // Tests of a restore cover the rest: here no tenant has had one.
  'restore.resume': [{ ...ADMINS, stranger: 409, admin: 409 }, () => ({ reason })],
  'runs.list': [OPERATORS],
  'runs.get': [OPERATORS_OF_IT, answeredRun],
  ...designProcedures(SIGNED_IN),
  ...canvasProcedures(SIGNED_IN),
  'vault.list': [ADMINS],
  'vault.set': [
    ADMINS,
    ({ secrets }) => ({ ...named(), provider: 'connector', secret: secrets.connectorKey }),
  ],
  'vault.delete': [
    ADMINS_OF_IT,
    async ({ host, secrets }) => {
      const input = { ...named(), provider: 'connector' }
      await setCredential(host, { ...input, secret: secrets.connectorKey })
      return input
    },
  ],
  'vault.createSigner': [ADMINS, named],
  'vault.importSigner': [ADMINS, (world) => ({ ...named(), secretKey: world.newSecretKey() })],
  'vault.revokeSigner': [
    ADMINS_OF_IT,
    async ({ host }) => ({ name: (await generateSigner(host, named())).credential, reason }),
  ],
  'workflows.list': [ADMINS],
  'workflows.get': [ADMINS_OF_IT, () => ({ name: 'clerk' })],
  'workflows.preview': [ADMINS, newWorkflow],
  'workflows.save': [ADMINS, newWorkflow],
}

// Pages know only the session cookie, so a key is sent to sign in as nobody is.
const ANY_PAGE = { ...PUBLIC, nobody: 307, agent: 307, pinned: 307 }
const OPERATOR_PAGE = { ...ANY_PAGE, viewer: 404, lead: 404 }
const ADMIN_PAGE = { ...OPERATOR_PAGE, operator: 404 }
const DESIGN_PAGE = { ...ANY_PAGE, operator: 404 }
const LEAD_PAGE = { ...DESIGN_PAGE, viewer: 404 }
/** A project's pages hold no data of their own: they ask the `sd` procedures for it, so any id will do. */
const projectPages = (statuses, ...patterns) =>
  Object.fromEntries(
    patterns.map((pattern) => [
      `GET /projects/[projectId]${pattern}`,
      [statuses, () => ({ path: `/projects/any${pattern.replace(/\[\w+\]/g, 'any')}` })],
    ]),
  )

/** `'METHOD /pattern': [statuses, request]`. A request may give a `path`, and a `json` or `form` body. */
export const ROUTES = {
  'GET /': [ANY_PAGE],
  'GET /keys': [ANY_PAGE],
  'GET /inbox': [OPERATOR_PAGE],
  'GET /inbox/[id]': [OPERATOR_PAGE, ({ answered }) => ({ path: `/inbox/${answered.id}` })],
  'GET /runs': [OPERATOR_PAGE],
  'GET /runs/[id]': [OPERATOR_PAGE, ({ answered }) => ({ path: `/runs/${answered.runs[0].id}` })],
  'GET /governance': [OPERATOR_PAGE],
  'GET /governance/actions': [OPERATOR_PAGE],
  'GET /governance/handoffs': [OPERATOR_PAGE],
  'GET /workflows': [ADMIN_PAGE],
  'GET /workflows/[name]': [ADMIN_PAGE, () => ({ path: '/workflows/clerk' })],
  'GET /connectors': [ADMIN_PAGE],
  'GET /connectors/[name]': [ADMIN_PAGE, () => ({ path: '/connectors/shop' })],
  'GET /outbox': [OPERATOR_PAGE],
  'GET /dead-letters': [OPERATOR_PAGE],
  'GET /health': [OPERATOR_PAGE],
  'GET /why': [OPERATOR_PAGE, ({ answered }) => ({ path: `/why?event=${answered.eventId}` })],
  'GET /doctor': [OPERATOR_PAGE],
  'GET /projects': [DESIGN_PAGE],
  ...projectPages(
    DESIGN_PAGE,
    '',
    '/evidence',
    '/evidence/[evidenceId]',
    '/artifacts',
    '/artifacts/[artifactId]',
  ),
  ...projectPages(DESIGN_PAGE, '/review', '/gate', '/plans', '/canvas', '/team', '/claims', '/settings'),
  ...projectPages(LEAD_PAGE, '/evidence/import', '/methods', '/methods/[methodId]'),
  ...projectPages(LEAD_PAGE, '/artifacts/[artifactId]/edit', '/artifacts/[artifactId]/review'),
  'GET /alerts': [ADMIN_PAGE],
  'GET /restore': [OPERATOR_PAGE],
  'GET /apps': [ADMIN_PAGE],
  'GET /audit': [ADMIN_PAGE],
  'GET /buzz': [ADMIN_PAGE],
  'GET /buzz/connect': [ADMIN_PAGE],
  'GET /buzz/mappings/[name]': [ADMIN_PAGE, () => ({ path: '/buzz/mappings/support' })],
  'GET /buzz/mappings/[name]/edit': [ADMIN_PAGE, () => ({ path: '/buzz/mappings/support/edit' })],
  'GET /engagements': [ADMIN_PAGE],
  'GET /engagements/set-up': [ADMIN_PAGE],
  'GET /models': [ADMIN_PAGE],
  'GET /people': [ADMIN_PAGE],
  'GET /vault': [ADMIN_PAGE],
  'GET /signin': [{ ...everyone(307), nobody: 200, agent: 200, pinned: 200 }],
  'GET /join/[token]': [PUBLIC, async (world) => ({ path: `/join/${await world.newInvitation()}` })],
  // Only its own token opens it, and none is set here.
  'GET /metrics': [everyone(404)],
  'GET /healthz': [PUBLIC],
  'GET /api/auth/[...nextauth]': [PUBLIC, () => ({ path: '/api/auth/session' })],
  // Without its token against forged requests, even the right password is sent back to sign in.
  'POST /api/auth/[...nextauth]': [
    everyone(302),
    ({ emails }) => ({
      path: '/api/auth/callback/credentials',
      form: { email: emails.admin, password: PASSWORD },
    }),
  ],
  'GET /api/trpc/[procedure]': [everyone(404), () => ({ path: '/api/trpc/no.such' })],
  'POST /api/trpc/[procedure]': [everyone(405), () => ({ path: '/api/trpc/apps.list', json: {} })],
  // It reads no cookie, and takes no person's key.
  'POST /api/mcp': [{ ...everyone(401), agent: 200, pinned: 403 }, () => MCP_REQUEST],
  // Only a mapping's intake secret opens it: no session or API key does.
  'POST /api/intake': [everyone(401), (world) => ({ json: world.sign('forwarded') })],
}
