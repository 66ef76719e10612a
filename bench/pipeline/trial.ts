import { setTimeout as sleep } from 'node:timers/promises'
import type { QuotaSetting } from '@waggle/test-relay'
import { type Bridge, type Installation, isPeer } from '../bridges/bridge.ts'
import type { Run } from '../measure.ts'
import { type Program, startProgram } from '../programs.ts'
import { type Defer, scratchFolder, withScope } from '../scope.ts'
import { meterCpu, type Processes, residentMb } from '../usage.ts'
import { CHANNEL_IDS, signMentions } from './cast.ts'
import { Community } from './community.ts'
import { serveInstantModel } from './instant-model.ts'
import type { Tally } from './tally.ts'

const START_WITHIN_SECONDS = 180
const WARM_UP_SECONDS = 4
const SILENCE_SECONDS = 20
const WARM_UP_MENTIONS = 1000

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

  /** Resolves when the relay next hears from the bridge. A peer's stray HTTP requests do not count. */
  async nextContact(): Promise<void> {
    const { stats } = this.community.relay
    const contacts = (): number => stats.connections + (isPeer(this.bridge) ? 0 : stats.httpRequests)
    const before = contacts()
    await this.until('reach the relay', () => sleep(2).then(() => contacts() > before))
  }

  /** Mentions it until it answers, since a bridge may pass over what came before it was listening. */
  async firstAnswer(): Promise<void> {
    const { community } = this
    await this.nextContact()
    await sleep(1000)
    const tally = community.ask([])
    await this.until('answer', () => {
      community.ask(signMentions(1, CHANNEL_IDS.slice(-1)), tally)
      return community.answers(tally, 4 * tally.asked, 1)
    })
    community.forget(tally)
  }

  /** Waves of one mention in each channel, so that sessions exist and code is compiled before the clock runs. */
  async warmUp(channelIds: readonly string[]): Promise<void> {
    await this.firstAnswer()
    const endAt = performance.now() + WARM_UP_SECONDS * 1000
    for (let count = 0; count < WARM_UP_MENTIONS && performance.now() < endAt; count += channelIds.length)
      await this.#untilSilent(this.community.ask(signMentions(channelIds.length, channelIds)))
  }

  /** A bridge that has dropped a mention never completes the tally. */
  async #untilSilent(tally: Tally): Promise<void> {
    for (let answered = -1; answered < tally.latencies.length; ) {
      answered = tally.latencies.length
      await this.community.answers(tally, SILENCE_SECONDS)
    }
    this.community.forget(tally)
  }

  /** `attempt` does its own waiting. */
  async until(what: string, attempt: () => Promise<boolean>, seconds = START_WITHIN_SECONDS): Promise<void> {
    const giveUpAt = performance.now() + seconds * 1000
    while (!(await attempt())) {
      this.assertRunning()
      if (performance.now() > giveUpAt)
        throw new Error(`${this.bridge.name} did not ${what} in ${seconds} seconds.`)
    }
  }

  assertRunning(): void {
    for (const program of this.#programs.values()) program.assertRunning()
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
  channelIds: readonly string[],
  action: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  return withScope(async (defer) => {
    const trial = await Trial.install(run, bridge, defer)
    await trial.start()
    await trial.warmUp(channelIds)
    const result = await action(trial)
    trial.assertRunning()
    await trial.stop()
    trial.community.verifyReplies()
    return result
  })
}
