import { setTimeout as sleep } from 'node:timers/promises'
import type { QuotaSetting } from '@waggle/test-relay'
import type { Bridge, Installation } from '../bridges/bridge.ts'
import type { Run } from '../measure.ts'
import { type Program, startProgram } from '../programs.ts'
import { type Defer, scratchFolder, withScope } from '../scope.ts'
import { meterCpu, type Processes, residentMb } from '../usage.ts'
import { AGENT_KEY, CHANNEL_IDS, signMentions } from './cast.ts'
import { Community } from './community.ts'
import { serveInstantModel } from './instant-model.ts'

const START_WITHIN_SECONDS = 180
const WARM_UP_SECONDS = 5
const WARM_UP_WAVES = 20

/** One bridge, alone in a community of its own. */
export class Trial {
  readonly #programs = new Map<string, Program>()

  static async install(
    run: Run,
    bridge: Bridge,
    defer: Defer,
    quotas: QuotaSetting = 'lifted',
  ): Promise<Trial> {
    const folder = scratchFolder(defer)
    const community = await Community.open(defer, quotas)
    const modelUrl = await serveInstantModel(defer)
    const installation = await bridge.install({ run, relay: community.relay, modelUrl, folder, defer })
    const trial = new Trial(bridge, community, installation, folder)
    defer(() => trial.stop())
    return trial
  }

  private constructor(
    readonly bridge: Bridge,
    readonly community: Community,
    private readonly installation: Installation,
    private readonly folder: string,
  ) {}

  async start(): Promise<void> {
    for (const [name, launch] of Object.entries(this.installation.programs))
      this.#programs.set(name, await startProgram({ ...launch, folder: this.folder }))
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#programs.values()].map((program) => program.stop()))
    this.#programs.clear()
  }

  /** Resolves when the relay next hears from the bridge, or gives up. */
  async nextContact(): Promise<void> {
    const { stats } = this.community.relay
    const contacts = (): number => stats.connections + stats.httpRequests
    const before = contacts()
    await this.until('reach the relay', () => sleep(2).then(() => contacts() > before))
  }

  /** Mentions it until it answers, since a bridge may pass over what came before it was listening. */
  async firstAnswer(): Promise<void> {
    const { community } = this
    await this.nextContact()
    const tally = community.ask([])
    await this.until('answer', async () => {
      await community.answers(community.ask(signMentions(1, AGENT_KEY, CHANNEL_IDS.at(-1)), tally), 1)
      return tally.latencies.length > 0
    })
    community.forget(tally)
  }

  /** At least one mention in every channel, so that sessions exist and code is compiled before the clock runs. */
  async warmUp(): Promise<void> {
    const { community } = this
    await this.firstAnswer()
    const endAt = performance.now() + WARM_UP_SECONDS * 1000
    for (let wave = 0; wave < WARM_UP_WAVES && performance.now() < endAt; wave++) {
      const tally = community.ask(signMentions(CHANNEL_IDS.length))
      await this.until('answer in every channel', () => community.answers(tally, 1))
      community.forget(tally)
    }
  }

  /** `attempt` does its own waiting. */
  async until(what: string, attempt: () => Promise<boolean>): Promise<void> {
    const giveUpAt = performance.now() + START_WITHIN_SECONDS * 1000
    while (!(await attempt())) {
      for (const program of this.#programs.values()) program.assertRunning()
      if (performance.now() > giveUpAt)
        throw new Error(`${this.bridge.name} did not ${what} in ${START_WITHIN_SECONDS} seconds.`)
    }
  }

  /** Of the bridge's own processes, without its database. */
  residentMb(): number {
    return residentMb(this.#processes())
  }

  meterCpu(): ReturnType<typeof meterCpu> {
    return meterCpu({ ...this.#processes(), ...this.installation.servers })
  }

  #processes(): Processes {
    return Object.fromEntries([...this.#programs].map(([name, { pid }]) => [name, pid]))
  }
}

/** Starts the bridge, warms it up, and afterwards verifies every reply. */
export function withWarmBridge<Result>(
  run: Run,
  bridge: Bridge,
  action: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  return withScope(async (defer) => {
    const trial = await Trial.install(run, bridge, defer)
    await trial.start()
    await trial.warmUp()
    const result = await action(trial)
    await trial.stop()
    trial.community.verifyReplies()
    return result
  })
}
