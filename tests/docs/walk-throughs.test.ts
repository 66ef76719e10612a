import { readFileSync } from 'node:fs'
import { createSigner } from '@waggle/buzz'
import { startTestRelay } from '@waggle/test-relay'
import { startWorker } from '@waggle/worker'
import { expect, onTestFinished, test } from 'vitest'
import { ALL_ROLES, createBridge } from '../support/bridge.ts'
import { createAssistant } from '../support/model-server.ts'
import { startShop } from '../support/shop.ts'
import { createStore } from '../support/store.ts'
import { follow } from './follow.ts'

const HEX = /[0-9a-f]{64}/
const addressOf = (relay) => ({ 'wss://buzz.example.com': relay.url, 'buzz.example.com': relay.host })

/** The next message in which someone says those words. */
async function heard(relay, words, since) {
  const find = () =>
    relay
      .events({ kinds: [9] })
      .slice(since)
      .find(({ content }) => content.includes(words))
  await expect.poll(find, { message: words }).toBeDefined()
  return find()
}

test('an operator connects a community', async () => {
  const { env, settings, prisma } = await createStore()
  const relay = await startTestRelay()
  onTestFinished(() => relay.close())
  const lead = createSigner()
  const channelId = relay.createChannel(lead, { name: 'support' })
  const values = { ...addressOf(relay), CHANNEL_ID: channelId, YOUR_KEY: lead.pubkey }

  await follow('docs/connecting.md', 'Your first reply', {
    env,
    values,
    instead: {
      'buzz-admin add-member': (args) => relay.admit(args.at(-1)),
      'buzz channels add-member': ([, , , channel, , key, , role]) => relay.addMember(channel, key, role),
      async 'waggle up'() {
        const worker = await startWorker(settings, env.DATABASE_URL, [...ALL_ROLES, 'canvas'])
        onTestFinished(() => worker.stop())
      },
    },
    after: {
      'waggle signer create': (output) => Object.assign(values, { AGENT_KEY: HEX.exec(output)[0] }),
      'waggle mapping survey': (output) => expect(output).toMatch(new RegExp(`${channelId}.*${lead.pubkey}`)),
      async 'waggle mapping apply'() {
        await expect.poll(() => prisma.channel.count({ where: { readerState: 'live' } })).toBe(1)
        await expect.poll(() => relay.events({ kinds: [10100] })).toHaveLength(1)
      },
    },
  })
  relay.post(lead, { channelId, text: '@assistant hello', mentions: [values.AGENT_KEY] })
  expect((await heard(relay, 'Pong', 0)).pubkey).toBe(values.AGENT_KEY)
})

test('an operator clears a dead letter, from the run that its reply names', async () => {
  const bridge = await createAssistant(({ headers }) =>
    headers.authorization === 'Bearer a-new-key'
      ? 'At last.'
      : { status: 401, message: 'the key has expired' },
  )
  await bridge.start()
  const [failed] = await Promise.all([bridge.mention(), bridge.mention()].map(bridge.replyTo))
  const values = { RUN_ID: /run `(.+?)`/.exec(failed.content)[1] }

  await follow('docs/operating.md', 'Dead letters', {
    env: bridge.env,
    values,
    files: { 'key.txt': 'a-new-key\n' },
    after: {
      'waggle status': (output) => expect(output).toMatch(/! 2 open dead letters.*waggle dead-letters list/s),
      'waggle dead-letters list'(output) {
        const [row, ...others] = output.split('\n').filter((line) => line.includes('#support'))
        expect(others).toEqual([])
        Object.assign(values, { LETTER_ID: row.split(' ')[0], LOG_REF: /log-\S+/.exec(row)[0] })
      },
      'waggle logs': (output) => expect(output).toContain('the key has expired'),
    },
  })
  await heard(bridge.relay, 'At last.', 0)
})

test('a developer adds a workflow with an approved action', async () => {
  const bridge = await createBridge()
  const { relay } = bridge
  const shop = await startShop(onTestFinished)
  const colleague = bridge.join()
  await bridge.start()
  const values = {
    ...addressOf(relay),
    'https://orders.example.com': shop.url,
    AGENT_KEY: bridge.agentKey,
    YOUR_KEY: bridge.lead.pubkey,
    COLLEAGUE_KEY: colleague.pubkey,
    CHANNEL_ID: bridge.channelId,
  }
  async function askAndApprove(order, outcome) {
    const since = relay.events({ kinds: [9] }).length
    bridge.mention({ text: `@assistant ${order}` })
    const replyTo = await heard(relay, 'Approval needed', since)
    bridge.mention({ from: colleague, text: 'approve', mentions: [], replyTo })
    await heard(relay, `Refund of ${order}: ${outcome}.`, since)
  }

  await follow('docs/workflows.md', 'A workflow with an approved action', {
    env: bridge.env,
    values,
    files: { 'key.txt': 'the-orders-key\n' },
    after: {
      'waggle connector grant': (output) => expect(output).toContain('observe mode'),
      'waggle mapping apply': () => askAndApprove('A-1', 'observed'),
      'waggle app mode': () => askAndApprove('A-2', 'succeeded'),
      'waggle action list': (output) =>
        Object.assign(values, { RUN_ID: /succeeded.* (\S+)$/m.exec(output)[1] }),
      'waggle receipt show': (output) => expect(output).toMatch(/Decision +approved by finance/),
    },
  })
  expect(shop.writes).toMatchObject([
    { url: '/api/orders/A-2/refunds', headers: { authorization: 'Bearer the-orders-key' } },
  ])
})

test('a team lead goes from a file to a signed-off phase', async () => {
  const { env, prisma } = await createStore()
  const values = {}
  const note = (name, pattern) => (output) => Object.assign(values, { [name]: pattern.exec(output)[1] })

  await follow('docs/design-store.md', 'From a file to a signed-off phase', {
    env,
    values,
    typed: 'a long way from guessable\n',
    after: {
      'waggle project-create': note('PROJECT_ID', /^id: (.+)/m),
      'waggle evidence-query': note('EVIDENCE_ID', /- id: (.+)/),
      'waggle phase-status': note('DIGEST', /^digest: (.+)/m),
      'waggle sign-off': (output) => expect(output).toMatch(/is now in define.*insights, revision 1/s),
    },
  })
  expect(await prisma.gateDecision.findMany()).toMatchObject([
    { approvedBy: 'ada@example.com', toPhase: 'define', digest: values.DIGEST },
  ])
  expect(readFileSync('report.html', 'utf8')).toContain('nobody told me why')
})
