import { setTimeout as sleep } from 'node:timers/promises'
import { type Caller, generateSigner } from '@waggle/access'
import { createSigner } from '@waggle/buzz'
import { applyConnector, setAppMode, setGrant } from '@waggle/workflow'
import { serveOnLoopback } from '../../tests/support/loopback.ts'
import { addModel, addWorkflow, type Preparation, prepareAssistant, waggle } from '../bridges/waggle.ts'
import { atMost, compare, type Measure } from '../measure.ts'
import { CHANNEL_IDS, signMentions } from '../pipeline/cast.ts'
import { IDLE_CHANNELS, idleLatency, PERCENTILES } from '../pipeline/idle-latency.ts'
import { type Trial, withWarmBridge } from '../pipeline/trial.ts'

const GATHER_WITHIN_SECONDS = 900
/** A shorter look could fall between intake's passes, which are what a crowd makes heavier. */
const OVER_TWO_PASSES = { rounds: 5 }
const BUSY_CHANNELS = CHANNEL_IDS.filter((id) => !IDLE_CHANNELS.includes(id))

/** Two more agents in the busy channels: `slow`, whose model never answers, and `refunds`, which asks first. */
class Crowd {
  readonly #keys = new Map<string, string>()
  #host: Caller | undefined
  #openModelCalls = 0

  readonly prepare: Preparation = async (host, site, mapping) => {
    this.#host = host
    const silentUrl = await serveOnLoopback(site.defer, (request, response) => {
      request.resume()
      this.#openModelCalls++
      response.on('close', () => this.#openModelCalls--)
    })
    await addModel(host, 'slow', silentUrl)
    const approver = createSigner().pubkey
    mapping.actors.push({ subject: 'approver', pubkey: approver })
    for (const agent of [
      { name: 'slow', workflow: 'assistant', model: 'slow' },
      { name: 'refunds', workflow: await addRefunds(host, silentUrl) },
    ]) {
      const signer = await generateSigner(host, agent)
      this.#keys.set(agent.name, signer.pubkey)
      mapping.agents.push({ ...agent, ...signer })
    }
    for (const channel of mapping.channels.filter(({ id }) => BUSY_CHANNELS.includes(id))) {
      channel.agents.push(...this.#keys.keys())
      channel.members.push({ subject: 'approver', role: 'lead', actions: ['execution_action.decide'] })
      site.relay.addMember(channel.id, approver)
      for (const key of this.#keys.values()) site.relay.addMember(channel.id, key, 'bot')
    }
    return prepareAssistant(host, site, mapping)
  }

  async gather(trial: Trial, agent: string, count: number, isThere: () => Promise<boolean>): Promise<void> {
    for (const mention of signMentions(count, BUSY_CHANNELS, this.#keys.get(agent)))
      trial.community.relay.accept(mention)
    await trial.until(`park ${count} runs of ${agent}`, () => sleep(500).then(isThere), GATHER_WITHIN_SECONDS)
  }

  async waiting(): Promise<{ onModel: number; onApproval: number; unsentRequests: number }> {
    const prisma = this.#host?.db.prisma
    return {
      onModel: this.#openModelCalls,
      onApproval:
        (await prisma?.run.count({ where: { state: 'waiting', reason: 'awaiting_approval' } })) ?? 0,
      unsentRequests: (await prisma?.outboxPart.count({ where: { state: 'pending' } })) ?? 0,
    }
  }
}

async function addRefunds(host: Caller, url: string): Promise<string> {
  const refund = { description: 'Refunds an order.', access: 'write', method: 'POST', path: '/refunds' }
  const manifest = { name: 'shop', transport: { type: 'http', url }, actions: { refund } }
  await applyConnector(host, { source: JSON.stringify(manifest) })
  await setGrant(host, { app: 'default', connector: 'shop', isGranted: true })
  await setAppMode(host, { app: 'default', mode: 'optimize', reason: 'a benchmark' })
  return addWorkflow(host, 'refunds', [
    { id: 'refund', type: 'action', action: 'shop.refund' },
    { id: 'reply', type: 'reply', text: 'Refund {{ steps.refund.status }}.' },
  ])
}

export const crowded: Measure = {
  name: 'crowded',
  take(run) {
    const [onModel, onApproval] = run.isQuick ? [100, 500] : [1000, 10_000]
    const crowd = new Crowd()
    return withWarmBridge(run, waggle('crowded', crowd.prepare), IDLE_CHANNELS, async (trial) => {
      const alone = await idleLatency(run, trial, 'Idle, before the crowd', OVER_TWO_PASSES)
      const cpuFor = trial.meterCpu()
      const startedAt = performance.now()
      await crowd.gather(trial, 'refunds', onApproval, async () => {
        const waiting = await crowd.waiting()
        return waiting.onApproval === onApproval && waiting.unsentRequests === 0
      })
      run.note('Asking for approval', {
        perSecond: (onApproval * 1000) / (performance.now() - startedAt),
        cpuMsPerRun: cpuFor(onApproval),
      })
      await crowd.gather(trial, 'slow', onModel, async () => (await crowd.waiting()).onModel === onModel)
      const beside = await idleLatency(run, trial, 'Idle, beside the crowd', OVER_TWO_PASSES)
      const waiting = await crowd.waiting()
      run.note('The crowd', { ...waiting, residentMb: trial.residentMb() })
      const hasStayed = waiting.onModel === onModel && waiting.onApproval === onApproval
      return PERCENTILES.map((rank) =>
        compare({
          name: `Idle latency ${rank} beside waiting runs`,
          waggle: hasStayed ? beside[rank] : null,
          reference: alone[rank],
          referenceName: 'with none waiting',
          unit: 'ms',
          target: atMost(2),
        }),
      )
    })
  },
}
