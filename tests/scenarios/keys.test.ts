import { importSigner } from '@waggle/access'
import { applyMapping } from '@waggle/bridge'
import { generateSecretKey } from '@waggle/buzz'
import { startWorker } from '@waggle/worker'
import { checkAgents } from '@waggle/workflow'
import { nsecEncode } from 'nostr-tools/nip19'
import { expect, onTestFinished, test } from 'vitest'
import { createStub } from '../acp/deployment.ts'
import { ALL_ROLES, createBridge } from '../support/bridge.ts'
import { createGoverned } from '../support/governed.ts'
import { createStore } from '../support/store.ts'

const secretKey = generateSecretKey()

async function signWithKnownKey(mapping, { host, relay, channelId }) {
  const { pubkey } = await importSigner(host, { name: 'known', secretKey })
  relay.addMember(channelId, pubkey, 'bot')
  Object.assign(mapping.agents[0], { pubkey, credential: 'known' })
}

const mentionIt = (bridge) => bridge.mention({ mentions: [bridge.document.agents[0].pubkey] })

test('two stores that share a key both answer, and each raises an alert about the other', async () => {
  const server = await createBridge({ edit: signWithKnownKey })
  const laptop = await createStore({ WAGGLE_RECONCILE_SECONDS: '0.5' })
  await importSigner(laptop.host, { name: 'known', secretKey })
  await applyMapping(laptop.host, { source: server.document, basedOn: 0 }, checkAgents)
  const worker = await startWorker(laptop.settings, laptop.env.DATABASE_URL, ALL_ROLES)
  onTestFinished(() => worker.stop())
  await server.start()

  const mention = mentionIt(server)
  await expect.poll(() => server.replies(mention)).toHaveLength(2)
  const alerts = () =>
    Promise.all([server, laptop].map(async ({ prisma }) => (await prisma.signer.findFirst()).foreignEventId))
  await expect.poll(alerts).toEqual(expect.arrayContaining(server.replies(mention).map(({ id }) => id)))
})

test("an agent's environment and arguments hold its signing key in no form", async () => {
  const stub = createStub([['describeSelf']])
  const steps = [
    { id: 'work', type: 'agent', acp: 'stub' },
    { id: 'reply', type: 'reply', text: '{{ steps.work.text }}' },
  ]
  const bridge = await createGoverned({
    workflows: { assistant: steps },
    env: { WAGGLE_CONFIG: stub.file },
    edit: signWithKnownKey,
  })
  await bridge.start()
  const { content } = await bridge.finalReply(mentionIt(bridge))
  expect(JSON.parse(content)).toMatchObject({ env: { NOTES: expect.any(String) }, argv: expect.any(Array) })
  const bytes = Buffer.from(secretKey, 'hex')
  // A key that had been handed over would come back as it is, or else redacted.
  for (const form of [secretKey, nsecEncode(bytes), bytes.toString('base64'), '[redacted]'])
    expect(content).not.toContain(form)
})
