import { randomBytes } from 'node:crypto'
import { createApiKey, ensureUser, generateSigner, importSigner, inviteUser } from '@waggle/access'
import { applyMapping } from '@waggle/bridge'
import { createSigner, generateSecretKey } from '@waggle/buzz'
import { checkAgents } from '@waggle/workflow'
import { expect } from 'vitest'
import { addSecondApp } from '../operations/support.ts'
import { createAssistant } from '../support/model-server.ts'
import { signIn } from '../support/people.ts'
import { runProduct } from '../support/processes.ts'
import { addClerk, CLERK_SECRETS } from './clerk.ts'

// Letters only, so that nothing redacts it for looking like a secret.
export const uniqueName = () =>
  [...randomBytes(16)].map((byte) => String.fromCharCode(97 + (byte % 26))).join('')
export const PASSWORD = uniqueName()

/**
 * The built product under `waggle up`, with two tenants, two apps and `headers` for each kind of caller. Its agent answers
 * with `secrets.reply`, or fails with `secrets.modelError` when a message says "fail". Whatever is in `secrets` is a canary.
 */
export async function createWorld() {
  const texts = ['message', 'reply', 'tag', 'modelKey', 'modelError', 'connectorKey', ...CLERK_SECRETS]
  const secrets = { ...Object.fromEntries(texts.map((name) => [name, uniqueName()])), password: PASSWORD }
  function newSecretKey() {
    const secretKey = generateSecretKey()
    secrets[`signer ${createSigner(secretKey).pubkey}`] = secretKey
    return secretKey
  }
  const clerk = { template: uniqueName() }
  const bridge = await createAssistant(
    ({ last }) =>
      JSON.stringify(last).includes('fail')
        ? { status: 401, message: `${secrets.modelError} ${secrets.modelKey}` }
        : secrets.reply,
    {
      env: { WAGGLE_LOG_LEVEL: 'debug', WAGGLE_RECONCILE_SECONDS: '5' },
      model: { apiKey: secrets.modelKey },
      async edit(document, base) {
        const { host, relay, channelId } = base
        const credential = uniqueName()
        const { pubkey } = await importSigner(host, { name: credential, secretKey: newSecretKey() })
        relay.addMember(channelId, pubkey, 'bot')
        Object.assign(document.agents[0], { credential, pubkey, instructions: uniqueName() })
        Object.assign(clerk, await addClerk(document, base, secrets, clerk.template))
      },
    },
  )
  const { host, relay, lead, prisma, document, channelId } = bridge
  const agentKey = document.agents[0].pubkey
  const second = await addSecondApp(bridge)

  const world = {
    ...bridge,
    clerk,
    agentKey,
    secrets,
    newSecretKey,
    emails: {},
    headers: { nobody: {} },
    post: (words, post = {}) =>
      bridge.mention({
        text: `${words} ${secrets.message} ${crypto.randomUUID()}`,
        mentions: [agentKey],
        tags: [['note', secrets.tag]],
        ...post,
      }),
    sign: (words) =>
      lead.sign({
        kind: 9,
        created_at: relay.now(),
        content: `${words} ${secrets.message}`,
        tags: [
          ['h', channelId],
          ['p', agentKey],
          ['note', secrets.tag],
        ],
      }),
    async newDeadLetter(mention = world.post('fail')) {
      const find = () => prisma.deadLetter.findFirst({ where: { inbox: { eventId: mention.id } } })
      await expect.poll(find).not.toBeNull()
      return find()
    },
    async newUser(role, tenant = host) {
      const email = `${uniqueName()}@example.test`
      await ensureUser(tenant, { email, name: role, role, password: PASSWORD })
      return email
    },
    newInvitation: async () =>
      (await inviteUser(host, { email: `${uniqueName()}@example.test`, role: 'viewer' })).path
        .split('/')
        .at(-1),
    async newDocument() {
      const name = uniqueName()
      const { pubkey } = await generateSigner(host, { name })
      const id = relay.createChannel(lead, { name: 'spare' })
      relay.addMember(id, pubkey, 'bot')
      const agents = [{ name: 'spare', pubkey, credential: name, workflow: 'ping' }]
      return { ...document, name, agents, channels: [{ ...document.channels[0], id, agents: ['spare'] }] }
    },
    async newMapping() {
      const source = await world.newDocument()
      await applyMapping(host, { source, basedOn: 0 }, checkAgents)
      return source
    },
  }

  for (const role of ['admin', 'operator', 'lead', 'viewer']) world.emails[role] = await world.newUser(role)
  world.emails.stranger = await world.newUser('admin', await bridge.otherTenant())
  Object.assign(world, await runProduct(bridge.env))
  for (const [name, email] of Object.entries(world.emails))
    world.headers[name] = { cookie: (await signIn(world.url, email, PASSWORD)).cookie, origin: world.url }
  const { id: userId, email } = await prisma.user.findFirst({ where: { email: world.emails.admin } })
  const keys = {
    agent: await createApiKey(host, { name: 'agent', agent: 'helper' }),
    pinned: await createApiKey(
      { ...host, actor: { kind: 'person', userId, email, role: 'admin' } },
      { name: 'pinned', app: 'second' },
    ),
  }
  for (const [name, { token }] of Object.entries(keys)) {
    secrets[`${name} key`] = token
    world.headers[name] = { authorization: `Bearer ${token}` }
  }

  const mention = world.post('hello')
  await Promise.all([mention, second.mention()].map(bridge.replyTo))
  return Object.assign(world, {
    mention,
    answered: await bridge.inboxRow(mention),
    deadLetter: await world.newDeadLetter(),
  })
}
