import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { Refusal } from '@waggle/core/errors'
import type { Log } from '@waggle/core/log'
import { backoffMs, pause } from '@waggle/core/loop'

const STOP_WITHIN_MS = 15_000
const HEALTHY_AFTER_MS = 30_000

/** Runs `waggle` commands as child processes, and starts again any that dies. They stop if this process dies. */
export class Supervisor {
  readonly #stopping = new AbortController()
  readonly #children = new Set<ChildProcess>()

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly log: Log,
  ) {}

  /** Resolves when the child says that it is ready. One that dies before that is not started again. */
  async start(...args: string[]): Promise<void> {
    const child = this.#spawn(args)
    const exit = once(child, 'exit')
    const isReady = await Promise.race([once(child, 'message').then(() => true), exit.then(() => false)])
    if (!isReady) throw new Refusal('unavailable', `\`waggle ${args.join(' ')}\` did not start.`)
    void exit.then(() => this.#keepRestarting(args))
  }

  async stop(): Promise<void> {
    this.#stopping.abort()
    const stopChild = async (child: ChildProcess): Promise<void> => {
      const timer = setTimeout(() => child.kill('SIGKILL'), STOP_WITHIN_MS)
      child.kill('SIGTERM')
      await once(child, 'exit')
      clearTimeout(timer)
    }
    await Promise.all([...this.#children].map(stopChild))
  }

  async #keepRestarting(args: string[]): Promise<void> {
    const { signal } = this.#stopping
    for (let failures = 1; ; failures++) {
      await pause(backoffMs(failures, 250, 10_000), signal)
      if (signal.aborted) return
      this.log.warn('a process stopped, and is being started again', { command: args.join(' ') })
      const startedAt = performance.now()
      await once(this.#spawn(args), 'exit')
      if (performance.now() - startedAt > HEALTHY_AFTER_MS) failures = 0
    }
  }

  #spawn(args: string[]): ChildProcess {
    const child = fork(new URL('main.js', import.meta.url), args, {
      env: this.env,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    })
    this.#children.add(child)
    child.once('exit', () => this.#children.delete(child))
    return child
  }
}
