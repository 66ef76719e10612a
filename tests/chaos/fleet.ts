import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { WAGGLE } from '../support/command.ts'
import { until } from './until.ts'

export const ROLES = ['intake', 'runner', 'publisher'] as const
export type Role = (typeof ROLES)[number]

const CLOCK = new URL('skewable-clock.js', import.meta.url).href
const START_MS = 120_000
const RESTART_MS = 200

interface Member {
  role: Role
  child: ChildProcess
}

/** Real `waggle worker` processes, each started again when it ends. */
export class Fleet {
  /** The roles of the workers that had started, and then ended without being told to. */
  readonly crashes: Role[] = []
  /** Those that have been left alone the longest come first, and so hold the leases. */
  readonly #ready = new Set<Member>()
  readonly #children = new Set<ChildProcess>()
  #isClosing = false

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly logFile: number,
  ) {}

  async addOneOfEachRole(): Promise<void> {
    const wanted = this.#ready.size + ROLES.length
    for (const role of ROLES) this.#start(role)
    if (!(await until(() => this.#ready.size === wanted, START_MS)))
      throw new Error('The workers did not start.')
  }

  async kill(role: Role): Promise<void> {
    const { child } = await this.#takeSenior(role)
    child.kill('SIGKILL')
  }

  killEvery(role: Role): void {
    for (const member of this.#ready)
      if (member.role === role && this.#ready.delete(member)) member.child.kill('SIGKILL')
  }

  async pause(role: Role, ms: number): Promise<void> {
    const member = await this.#takeSenior(role)
    member.child.kill('SIGSTOP')
    await sleep(ms)
    if (member.child.kill('SIGCONT')) this.#ready.add(member)
  }

  /** Each worker keeps its wrong clock until it is next skewed or killed. */
  skewClocks(drawSeconds: () => number): void {
    for (const { child } of this.#ready) child.send({ skewSeconds: drawSeconds() }, () => {})
  }

  async close(): Promise<void> {
    this.#isClosing = true
    await Promise.all([...this.#children].map((child) => child.kill('SIGKILL') && once(child, 'exit')))
  }

  async #takeSenior(role: Role): Promise<Member> {
    let senior: Member | undefined
    await until(() => {
      senior = [...this.#ready].find((member) => member.role === role)
      return senior !== undefined && this.#ready.delete(senior)
    }, START_MS)
    if (!senior) throw new Error(`No ${role} is running.`)
    return senior
  }

  #start(role: Role): void {
    if (this.#isClosing) return
    const child = fork(WAGGLE, ['worker', '--role', role], {
      env: this.env,
      execArgv: ['--import', CLOCK],
      stdio: ['ignore', this.logFile, this.logFile, 'ipc'],
    })
    const member = { role, child }
    this.#children.add(child)
    child.once('message', () => this.#ready.add(member))
    child.once('exit', () => {
      this.#children.delete(child)
      if (this.#ready.delete(member) && !this.#isClosing) this.crashes.push(role)
      setTimeout(() => this.#start(role), RESTART_MS).unref()
    })
  }
}
