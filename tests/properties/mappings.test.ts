import { Kind } from '@waggle/buzz'
import { formatYaml } from '@waggle/core/documents'
import fc from 'fast-check'
import { expect } from 'vitest'
import { judge } from '../../packages/bridge/src/admission/verdict.ts'
import { parseMapping } from '../../packages/bridge/src/mappings/parse-mapping.ts'
import { MappingView } from '../../packages/bridge/src/mappings/view.ts'
import { damaged, hex64, property, textOf, unlessRefused, withValue } from './support.ts'

const CHANNEL = '0b7c5a52-6f0e-4c55-9d53-0a1b2c3d4e5f'
const keyOf = (index) => String(index + 1).repeat(64)
const AGENTS = ['assistant', 'constructor'].map((name, index) => ({
  name,
  pubkey: keyOf(index),
  credential: name,
  workflow: 'ping',
}))
const ACTORS = ['ana', 'ben', 'toString'].map((subject, index) => ({ subject, pubkey: keyOf(index + 2) }))
const KEYS = [...AGENTS, ...ACTORS].map(({ pubkey }) => pubkey).concat(keyOf(8))

const actions = fc.subarray(['workflow.invoke', 'phase.advance', 'execution_action.decide'])
const mappings = fc
  .tuple(fc.subarray(ACTORS), fc.tuple(actions, actions, actions))
  .map(([members, granted]) => ({
    name: 'support',
    community: { host: 'buzz.example.test', relay: 'wss://buzz.example.test' },
    agents: AGENTS,
    actors: ACTORS,
    channels: [
      {
        id: CHANNEL,
        agents: AGENTS.map(({ name }) => name),
        members: members.map(({ subject }, index) => ({ subject, role: 'lead', actions: granted[index] })),
      },
    ],
  }))

property('a mapping reads the same as YAML, as JSON and as what was stored', [mappings], (source) => {
  const document = parseMapping(source)
  expect(document).toMatchObject(source)
  for (const form of [formatYaml(source), JSON.stringify(source), document])
    expect(parseMapping(form)).toEqual(document)
})

const values = fc.oneof(
  fc.jsonValue(),
  textOf('a'),
  fc.constantFrom(...KEYS, 'ana', 'ben', 'assistant', CHANNEL),
)
const changed = fc.oneof(
  fc.tuple(mappings, fc.nat(), values).map((change) => withValue(...change)),
  mappings.chain((source) =>
    damaged(formatYaml(source), textOf('&a ', '*a', '- ', ': ', '[', '{', '<<: ', '!!set ', '? ')),
  ),
)

property('a changed mapping is refused, or still names only what it defines', [changed], async (source) => {
  const document = await unlessRefused(() => parseMapping(source))
  if (!document) return
  const keys = [...document.agents, ...document.actors].map(({ pubkey }) => pubkey)
  expect(new Set(keys).size).toBe(keys.length)
  for (const { agents, members } of document.channels) {
    expect(document.agents.map(({ name }) => name)).toEqual(expect.arrayContaining(agents))
    expect(document.actors.map(({ subject }) => subject)).toEqual(
      expect.arrayContaining(members.map(({ subject }) => subject)),
    )
  }
  expect(parseMapping(document)).toEqual(document)
})

property(
  'a secret key is refused wherever it is put, and never repeated',
  [mappings, fc.nat(), hex64],
  (source, place, hex) => {
    const refusing = () => parseMapping(withValue(source, place, `nsec1${hex}`))
    expect(refusing).toThrow('looks like a secret')
    expect(refusing).not.toThrow(hex)
  },
)

const allBut = (items) =>
  fc.subarray(items, { maxLength: 2 }).map((left) => items.filter((item) => !left.includes(item)))
const situations = fc.record({
  source: mappings,
  author: fc.constantFrom(...KEYS.slice(1)),
  roster: allBut(KEYS),
  unrevoked: allBut(AGENTS),
  content: textOf('role: admin', 'as ana', 'approve'),
  tags: fc.array(fc.array(fc.constantFrom('p', 'actor', 'auth', 'role', 'admin', ...KEYS))),
})

property(
  'a mention is admitted exactly when mapping, roster and vault allow it, whatever it says',
  [fc.array(situations, { minLength: 10 })],
  (cases) => {
    for (const { source, author, roster, unrevoked, content, tags } of cases) {
      const mapping = new MappingView('id', 1, parseMapping(source))
      const channel = {
        uuid: CHANNEL,
        mapping,
        roster: Object.fromEntries(roster.map((key) => [key, 'member'])),
        signers: AGENTS.map((agent) => ({
          pubkey: agent.pubkey,
          sealed: unrevoked.includes(agent) ? 'sealed' : null,
        })),
        mappedAt: {},
        newKeys: [],
      }
      const event = { kind: Kind.message, pubkey: author, created_at: 1, content, tags }
      const verdict = judge({ channel, event, source: 'live', agents: AGENTS }, 0)

      const subject = ACTORS.find(({ pubkey }) => pubkey === author)?.subject
      const member = source.channels[0].members.find((each) => each.subject === subject)
      const mayAsk = roster.includes(author) && member?.actions.includes('workflow.invoke')
      const able = mayAsk ? unrevoked.filter(({ pubkey }) => roster.includes(pubkey)) : []
      expect(verdict).toMatchObject(
        able.length > 0
          ? { state: 'admitted', agents: able }
          : { state: 'denied', reason: expect.any(String) },
      )
    }
  },
)
