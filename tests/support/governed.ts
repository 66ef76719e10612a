import { setCredential } from '@waggle/access'
import { applyConnector, applyWorkflow, policyInput, setAppMode, setGrant, setPolicy } from '@waggle/workflow'
import { expect, onTestFinished } from 'vitest'
import { addMember, createBridge } from './bridge.ts'
import { startModelServer, useModel } from './model-server.ts'
import { REFUND_STEPS } from './refund-steps.ts'
import { SHOP_SECRET, shopManifest, startShop } from './shop.ts'

/**
 * A bridge with a shop connector, a scripted model and a second person, `approver`, who may decide.
 * `workflows` gives each agent's steps, by the agent's name.
 */
export async function createGoverned({
  workflows = { assistant: REFUND_STEPS },
  mode = 'optimize',
  answer = () => 'ok',
  models = [],
  tools = [],
  edit = () => {},
  ...options
} = {}) {
  const shop = await startShop(onTestFinished)
  const model = await startModelServer(answer)
  const manifest = shopManifest(shop.url)
  let approver = null
  const bridge = await createBridge({
    ...options,
    agents: Object.keys(workflows).map((name) => ({ name, workflow: `${name}-flow` })),
    async edit(mapping, base) {
      const { host } = base
      approver = base.join()
      addMember(mapping, 'approver', approver, { actions: ['execution_action.decide'] })
      for (const name of ['default', ...models]) await useModel(host, model, { name, modelId: name })
      await applyConnector(host, { source: JSON.stringify(manifest) })
      await setCredential(host, { provider: 'connector', name: 'shop', secret: SHOP_SECRET })
      await setGrant(host, { app: 'default', connector: 'shop', isGranted: true })
      if (mode === 'optimize') await setAppMode(host, { app: 'default', mode, reason: 'a test' })
      for (const [name, steps] of Object.entries(workflows)) {
        await applyWorkflow(host, { source: JSON.stringify({ name: `${name}-flow`, steps }) }, tools)
      }
      await edit(mapping, base)
    },
  })

  const withPurpose = (mention, purpose) =>
    bridge
      .replies(mention)
      .filter(({ tags }) => tags.some((tag) => tag[0] === 'waggle' && tag[3] === purpose))
  const nth =
    (purpose) =>
    async (mention, index = 0) => {
      await expect.poll(() => withPurpose(mention, purpose).length).toBeGreaterThan(index)
      return withPurpose(mention, purpose)[index]
    }
  return Object.assign(bridge, {
    shop,
    model,
    manifest,
    approver,
    withPurpose,
    requestFor: nth('approval'),
    handoffFor: nth('handoff'),
    finalReply: nth('reply'),
    decide: (request, text = 'approve', from = approver) =>
      bridge.mention({ from, text, mentions: [], replyTo: request }),
    react: (request, content, from = approver) =>
      bridge.relay.submit(from, { kind: 7, content, tags: [['e', request.id]] }),
    setPolicy: (policy) =>
      setPolicy(
        bridge.host,
        policyInput.parse({ connector: 'shop', action: 'refund', effect: 'ask', ...policy }),
      ),
    /** Asks for a refund, and returns once the run is waiting on its request. */
    async askForRefund(text = 'A-1') {
      const mention = bridge.mention({ text })
      const request = await bridge.requestFor(mention)
      await expect.poll(async () => (await bridge.inboxRow(mention)).runs.at(-1).state).toBe('waiting')
      return { mention, request }
    },
    /** Brings every deadline forward to now. */
    async expireAsks() {
      await bridge.prisma.ask.updateMany({ data: { expiresAt: new Date(Date.now() - 1000) } })
      await bridge.prisma.run.updateMany({ where: { state: 'waiting' }, data: { availableAt: new Date() } })
    },
  })
}
