import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Kind, placementTags } from '@waggle/buzz'
import { afterAll, expect, vi } from 'vitest'
import { addMember, admin, newChannel, newMember, query, relayUrl, submit } from '../conformance/target.ts'
import { runProduct, waggle } from '../support/processes.ts'
import { REFUND_STEPS } from '../support/refund-steps.ts'
import { SHOP_SECRET, shopManifest, startShop } from '../support/shop.ts'

export const ADMINISTRATOR = 'ada@example.test'

/** Slow enough for a real relay's quota. */
export const PATIENTLY = { interval: 400, timeout: 60_000 }

const cleanUps = []
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp()
})
const atTheEnd = (cleanUp) => cleanUps.push(cleanUp)

/** A new data folder under `waggle up`, set up with the command as a user would, for a new channel on the relay. */
export async function deploy() {
  const folder = mkdtempSync(join(tmpdir(), 'waggle-acceptance-'))
  atTheEnd(() => rmSync(folder, { recursive: true }))
  const relay = new URL(relayUrl)
  const env = {
    ...{ WAGGLE_DATA: folder, WAGGLE_POSTGRES_BIN: process.env.WAGGLE_POSTGRES_BIN },
    ...{ WAGGLE_ALLOW_HOSTS: `127.0.0.1,${relay.hostname}`, WAGGLE_RECONCILE_SECONDS: '1' },
  }
  const shop = await startShop(atTheEnd)
  const [lead, approver, outsider] = [await newMember(), await newMember(), await newMember()]
  const channel = await newChannel(lead)
  for (const person of [approver, outsider]) await addMember(lead, channel, person)

  let apiKey = null
  const say = (from, text, tags) => submit(from, Kind.message, tags, text)
  const world = {
    ...{ folder, shop, lead, approver, outsider, channel },
    async start() {
      world.product = await runProduct(env, atTheEnd)
    },
    /** Runs `waggle WORDS --json`, as the administrator once there is one. Expects that exit code, and returns what it printed. */
    async run(words, { input, status = 0 } = {}) {
      const target = apiKey ? { WAGGLE_URL: world.product.url, WAGGLE_API_KEY: apiKey } : env
      const result = await waggle(target, [...words.split(' '), '--json'], input)
      expect(result.status, `waggle ${words}: ${result.stderr}${result.stdout}`).toBe(status)
      return result.json()
    },
    async newSigner(name) {
      const { pubkey } = await world.run(`signer create ${name}`)
      await submit(admin, Kind.admitToRelay, [['p', pubkey]])
      await addMember(lead, channel, { pubkey }, 'bot')
      return pubkey
    },
    /** Waits until Waggle has read the channel, roster and all, in a pass that began after now. */
    async untilRead() {
      const passes = new Set()
      const look = async () => passes.add((await world.run('channel list'))[0].lastPassAt).size
      await expect.poll(look, PATIENTLY).toBeGreaterThan(2)
    },
    mention: (order, from = lead) =>
      say(from, order, [
        ['h', channel],
        ['p', world.agentKey],
      ]),
    decide: (request, word) =>
      say(
        approver,
        word,
        placementTags(channel, {
          root: request.tags.find(([name]) => name === 'waggle')[1],
          parent: request.id,
        }),
      ),
    /** What the relay holds from Waggle in a mention's thread. */
    said: async (mention, purpose) =>
      (await query(lead, { kinds: [Kind.message], '#h': [channel] })).filter(({ tags }) =>
        tags.some((tag) => tag[0] === 'waggle' && tag[1] === mention.id && tag[3] === purpose),
      ),
    async heard(mention, purpose, retry = 0) {
      const find = async () =>
        (await world.said(mention, purpose)).find(({ tags }) =>
          tags.some((tag) => tag[0] === 'waggle' && tag[2] === String(retry)),
        )
      await expect.poll(find, PATIENTLY).toBeDefined()
      return find()
    },
  }

  await world.start()
  const password = { input: crypto.randomUUID() }
  await world.run(`login ${ADMINISTRATOR} --create`, password)
  apiKey = (await world.run(`key create acceptance --as ${ADMINISTRATOR}`, password)).token
  const apply = (kind, document) => world.run(`${kind} apply -`, { input: JSON.stringify(document) })
  world.agentKey = await world.newSigner('clerk')
  await apply('connector', shopManifest(shop.url))
  await world.run('vault set connector shop', { input: SHOP_SECRET })
  await world.run('connector grant shop')
  await apply('workflow', { name: 'refund', steps: REFUND_STEPS })
  const members = [
    { subject: 'lead', role: 'lead', actions: ['workflow.invoke'] },
    { subject: 'approver', role: 'finance', actions: ['execution_action.decide'] },
  ]
  await apply('mapping', {
    name: 'support',
    community: { host: relay.host, relay: relayUrl },
    agents: [{ name: 'clerk', pubkey: world.agentKey, credential: 'clerk', workflow: 'refund' }],
    actors: Object.entries({ lead, approver }).map(([subject, { pubkey }]) => ({ subject, pubkey })),
    channels: [{ id: channel, agents: ['clerk'], members }],
  })
  await vi.waitFor(
    async () => expect(await world.run('channel list')).toMatchObject([{ state: 'live' }]),
    PATIENTLY,
  )
  return world
}
