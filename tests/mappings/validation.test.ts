import { createApp, generateSigner } from '@waggle/access'
import { applyMapping, getMapping } from '@waggle/bridge'
import { createSigner, generateSecretKey } from '@waggle/buzz'
import { checkAgents } from '@waggle/workflow'
import { npubEncode, nsecEncode } from 'nostr-tools/nip19'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { stringify } from 'yaml'
import { createStore } from '../support/store.ts'

const SECRET_HEX = generateSecretKey()
const NSEC = nsecEncode(Buffer.from(SECRET_HEX, 'hex'))
const TAKEN = crypto.randomUUID()
const cleanUps = []
let store = null
let pubkey = ''

const valid = (name = 'candidate', id = crypto.randomUUID()) => ({
  name,
  community: { host: 'buzz.example.com', relay: 'wss://buzz.example.com' },
  agents: [{ name: 'assistant', pubkey, credential: 'assistant', workflow: 'ping' }],
  actors: [{ subject: 'lead', pubkey: createSigner().pubkey }],
  channels: [
    { id, agents: ['assistant'], members: [{ subject: 'lead', role: 'lead', actions: ['workflow.invoke'] }] },
  ],
})
const apply = (source) => applyMapping(store.host, { source, basedOn: 0 }, checkAgents)

beforeAll(async () => {
  store = await createStore({ WAGGLE_ALLOW_HOSTS: '' }, (cleanUp) => cleanUps.push(cleanUp))
  pubkey = (await generateSigner(store.host, { name: 'assistant' })).pubkey
  await generateSigner(store.host, { name: 'spare' })
  const other = await store.otherTenant()
  await generateSigner(other, { name: 'theirs' })
  await createApp(other, { name: 'their-app' })
  await apply(valid('first', TAKEN))
})
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())))

test.for([
  ['an unknown field', 'agents[0].tenant', (m) => Object.assign(m.agents[0], { tenant: 'other' })],
  ['a missing field', 'agents[0].workflow', (m) => delete m.agents[0].workflow],
  [
    'a secret-shaped field',
    'agents[0].privateKey',
    (m) => Object.assign(m.agents[0], { privateKey: SECRET_HEX }),
  ],
  ['a secret as a field name', '(unprintable name)', (m) => Object.assign(m, { [NSEC]: 1 })],
  ['an nsec for a public key', 'actors[0].pubkey', (m) => Object.assign(m.actors[0], { pubkey: NSEC })],
  [
    'an nsec for a credential',
    'agents[0].credential',
    (m) => Object.assign(m.agents[0], { credential: NSEC }),
  ],
  [
    'a hex key for a credential',
    'agents[0].credential',
    (m) => Object.assign(m.agents[0], { credential: SECRET_HEX }),
  ],
  [
    'a hex key in instructions',
    'agents[0].instructions',
    (m) => Object.assign(m.agents[0], { instructions: `Use ${SECRET_HEX}` }),
  ],
  [
    'a password in the address',
    'community.relay',
    (m) => Object.assign(m.community, { relay: `wss://me:${SECRET_HEX}@buzz.example.com` }),
  ],
  ['a short public key', 'actors[0].pubkey', (m) => Object.assign(m.actors[0], { pubkey: 'abc' })],
  ['a channel name for its id', 'channels[0].id', (m) => Object.assign(m.channels[0], { id: 'support' })],
  [
    "a host that is not the relay's",
    'community.host',
    (m) => Object.assign(m.community, { host: 'other.example.com' }),
  ],
  [
    'a loopback relay',
    'community.relay',
    (m) => Object.assign(m.community, { host: 'localhost:3000', relay: 'ws://localhost:3000' }),
  ],
  ['unbounded text', 'agents[0].about', (m) => Object.assign(m.agents[0], { about: 'x'.repeat(501) })],
  ['a NUL', 'agents[0].about', (m) => Object.assign(m.agents[0], { about: 'a\0b' })],
  [
    'an unbounded list',
    'channels[0].agents',
    (m) => Object.assign(m.channels[0], { agents: Array(65).fill('assistant') }),
  ],
  [
    'a wildcard action',
    'channels[0].members[0].actions[1]',
    (m) => m.channels[0].members[0].actions.push('*'),
  ],
  [
    'one key for two actors',
    'actors[1].pubkey',
    (m) => m.actors.push({ subject: 'twin', pubkey: npubEncode(m.actors[0].pubkey) }),
  ],
  ['an agent listed as an actor', 'actors[0].pubkey', (m) => Object.assign(m.actors[0], { pubkey })],
  [
    'a member who is no actor',
    'channels[0].members[0].subject',
    (m) => Object.assign(m.channels[0].members[0], { subject: 'ghost' }),
  ],
  [
    'an agent that may approve',
    'channels[0].members[0].actions',
    (m) =>
      Object.assign(m.actors[0], { kind: 'agent' }) &&
      m.channels[0].members[0].actions.push('execution_action.decide'),
  ],
  [
    "another tenant's credential",
    'agents[0].credential',
    (m) => Object.assign(m.agents[0], { credential: 'theirs' }),
  ],
  [
    'a credential for another key',
    'agents[0].credential',
    (m) => Object.assign(m.agents[0], { credential: 'spare' }),
  ],
  ["another tenant's app", 'app', (m) => Object.assign(m, { app: 'their-app' })],
  ["another mapping's channel", 'channels[0].id', (m) => Object.assign(m.channels[0], { id: TAKEN })],
  ['an unknown workflow', 'agents[0].workflow', (m) => Object.assign(m.agents[0], { workflow: 'pong' })],
  ['an unknown model', 'agents[0].model', (m) => Object.assign(m.agents[0], { model: 'absent' })],
])('%s is refused at %s, and no secret comes back', async ([, field, spoil]) => {
  const mapping = valid()
  spoil(mapping)
  const refusal = await apply(mapping).catch((error) => error)
  expect(refusal).toMatchObject({ code: 'invalid', problems: [{ field }] })
  expect(refusal.message).not.toMatch(new RegExp(`${SECRET_HEX.slice(0, 12)}|nsec1`))
  expect(await store.prisma.mapping.count({ where: { name: 'candidate' } })).toBe(0)
})

test.for([
  ['broken YAML', `name: x\nkey: [${NSEC}`, /not valid YAML or JSON.*line 2/],
  ['a repeated key', 'name: a\nname: b', /duplicate key at line 2/],
  ['an empty file', '', /top level/],
  ['an oversized file', `# ${'x'.repeat(1_000_000)}`, /over the limit/],
  ['an alias that contains itself', 'name: &a [*a]', /inside itself/],
])('%s gets a message that names the cause', async ([, text, cause]) => {
  const { message } = await apply(text).catch((error) => error)
  expect(message).toMatch(cause)
  expect(message).not.toContain('nsec1')
})

test('YAML with CRLF, npubs and capitals is stored the same as clean JSON would be', async () => {
  const clean = valid('typed')
  const typed = structuredClone(clean)
  typed.community = { host: 'Buzz.Example.com:443', relay: 'wss://Buzz.Example.com/' }
  typed.agents[0].pubkey = npubEncode(pubkey)
  typed.actors[0].pubkey = clean.actors[0].pubkey.toUpperCase()
  typed.channels[0].id = clean.channels[0].id.toUpperCase()
  await apply(stringify(typed).replaceAll('\n', '\r\n'))
  expect((await getMapping(store.host, { name: 'typed' })).document).toMatchObject(clean)
})
