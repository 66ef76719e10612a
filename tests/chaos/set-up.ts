import { type Caller, generateSigner } from '@waggle/access'
import { applyMapping } from '@waggle/bridge'
import { createSigner, type Signer } from '@waggle/buzz'
import type { TestRelay } from '@waggle/test-relay'
import {
  applyConnector,
  applyWorkflow,
  checkAgents,
  setAppMode,
  setGrant,
  setModel,
  setModelInput,
} from '@waggle/workflow'
import { REFUND_STEPS } from '../support/refund-steps.ts'

const CHANNELS = 4
export const ASSISTANTS = ['ash', 'birch', 'cedar']

const INVOKE = 'workflow.invoke'
const DECIDE = 'execution_action.decide'
/** `stranger` is in the Buzz channels and not in the mapping. */
const ACTIONS = { asker: [INVOKE], lead: [INVOKE, DECIDE], approver: [DECIDE], stranger: null }

export interface Community {
  channelIds: string[]
  people: Record<keyof typeof ACTIONS, Signer>
  /** Public keys, by name. */
  agents: Record<string, string>
}

const WORKFLOWS = {
  clerk: REFUND_STEPS,
  manager: [
    { id: 'task', type: 'handoff', to: ASSISTANTS[0], task: '{{ message.text }}', deadlineSeconds: 86_400 },
    { id: 'reply', type: 'reply', text: '{{ steps.task.text }}' },
  ],
}

function manifestFor(url: string): object {
  const schema = { properties: { id: { type: 'string' }, amount: { type: 'number' } } }
  const order = { description: 'Reads an order.', access: 'read', method: 'GET', path: '/orders' }
  const refund = { description: 'Refunds an order.', access: 'write', method: 'POST', path: '/refunds' }
  return {
    name: 'shop',
    transport: { type: 'http', url },
    actions: { order: { ...order, arguments: schema }, refund: { ...refund, arguments: schema } },
  }
}

/** Makes the channels on the relay, and maps them in Waggle. */
export async function setUp(host: Caller, relay: TestRelay, servicesUrl: string): Promise<Community> {
  const model = { name: 'default', provider: 'openai-compatible', modelId: 'scripted', baseUrl: servicesUrl }
  await setModel(host, setModelInput.parse(model))
  await applyConnector(host, { source: JSON.stringify(manifestFor(servicesUrl)) })
  await setGrant(host, { app: 'default', connector: 'shop', isGranted: true })
  await setAppMode(host, { app: 'default', mode: 'optimize', reason: 'a chaos run' })
  for (const [name, steps] of Object.entries(WORKFLOWS))
    await applyWorkflow(host, { source: JSON.stringify({ name, steps }) }, [])

  const agents: Community['agents'] = {}
  for (const name of [...ASSISTANTS, ...Object.keys(WORKFLOWS)])
    agents[name] = (await generateSigner(host, { name })).pubkey
  const people = {
    asker: createSigner(),
    lead: createSigner(),
    approver: createSigner(),
    stranger: createSigner(),
  }
  const channelIds = Array.from({ length: CHANNELS }, (_, index) => {
    const id = relay.createChannel(people.lead, { name: `channel-${index}` })
    for (const { pubkey } of [people.asker, people.approver, people.stranger]) relay.addMember(id, pubkey)
    for (const pubkey of Object.values(agents)) relay.addMember(id, pubkey, 'bot')
    return id
  })

  const mapped = (['asker', 'lead', 'approver'] as const).map((subject) => ({
    subject,
    actions: ACTIONS[subject],
  }))
  const source = {
    name: 'chaos',
    community: { host: relay.host, relay: relay.url },
    agents: Object.entries(agents).map(([name, pubkey]) => ({
      name,
      pubkey,
      credential: name,
      workflow: name in WORKFLOWS ? name : 'assistant',
    })),
    actors: mapped.map(({ subject }) => ({ subject, pubkey: people[subject].pubkey })),
    channels: channelIds.map((id) => ({
      id,
      agents: Object.keys(agents),
      members: mapped.map((member) => ({ ...member, role: 'colleague' })),
    })),
  }
  await applyMapping(host, { source, basedOn: 0 }, checkAgents)
  return { channelIds, people, agents }
}
