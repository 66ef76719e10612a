import { setTimeout as sleep } from 'node:timers/promises'
import { Pump } from '@waggle/core/loop'
import { type MappingView, mappingView } from '../mappings/view.ts'
import { BATCH_SIZE, type Stage, type Worker } from '../worker.ts'
import { type ClaimedRun, claimRuns, rescueRuns, selectCancelled } from './claim-runs.ts'
import type { Executor } from './job.ts'
import { handBack, type Settlement, settlementFor, settleRuns } from './settle-runs.ts'
import { startRun } from './start-run.ts'

/** A run that waits on a model costs only a promise, so this bounds memory. */
const MAX_RUNS = 5000
/** Past this many, a run starts only once its turn has come, which keeps the rest of the room from any flood. */
const MAX_RUNS_OUT_OF_TURN = 2000
/** The same holds while the runs in progress ask more of the database than it keeps up with. */
const MAX_QUERIES_WAITING = 20
/** In a large burst, runs that end faster than they can be committed get this long to gather, as every later stage works in the same batches. */
const GATHER_MS = 20
/** How long runs in progress get to finish when the process is asked to stop. */
const GRACE_MS = 5000

/** Claims runs, executes them side by side, and commits their outcomes in batches. */
export class Runner implements Stage {
  /** From claim to commit. */
  readonly #held = new Map<string, ClaimedRun>()
  readonly #executing = new Map<AbortController, { id: string; ended: Promise<void> }>()
  readonly #settlements: Settlement[] = []
  #isStopping = false
  readonly #claiming = new Pump(
    () => this.#claim(),
    (error) => this.worker.log.failure('runs could not be claimed', error),
  )
  readonly #settling = new Pump(
    () => this.#settle(),
    (error) => this.worker.log.failure('runs could not be settled', error),
  )
  #isRescueDue = true
  #isAtLimit = false

  constructor(
    private readonly worker: Worker,
    private readonly executor: Executor,
  ) {}

  async tick(): Promise<void> {
    this.#isRescueDue = true
    this.#claiming.wake()
    this.#settling.wake()
    if (this.#executing.size === 0) return
    const cancelled = await selectCancelled(this.worker.db, this.worker.processId)
    for (const [controller, { id }] of this.#executing)
      if (cancelled.some((run) => run.id === id)) controller.abort()
  }

  wake(): void {
    this.#claiming.wake()
  }

  async stop(): Promise<void> {
    await this.#claiming.stop()
    await Promise.race([
      Promise.all([...this.#executing.values()].map(({ ended }) => ended)),
      sleep(GRACE_MS, undefined, { ref: false }),
    ])
    this.#isStopping = true
    for (const controller of this.#executing.keys()) controller.abort()
    await this.#settling.stop()
    const settled = new Set(this.#settlements.map(({ id }) => id))
    this.#settlements.push(...[...this.#held.values()].filter(({ id }) => !settled.has(id)).map(handBack))
    while (await this.#settle());
  }

  async #claim(): Promise<boolean> {
    const { db, processId } = this.worker
    // In the same pump as claiming, so that a claim on its way back is never mistaken for a lost one.
    const isThorough = this.#isRescueDue
    this.#isRescueDue = false
    if (isThorough) await rescueRuns(db, processId, [...this.#held.keys()])
    const limit = Math.min(BATCH_SIZE, MAX_RUNS - this.#held.size)
    const queriesWaiting = db.pool.waitingCount + db.preparedPool.waitingCount
    this.#isAtLimit = this.#held.size >= MAX_RUNS_OUT_OF_TURN || queriesWaiting > MAX_QUERIES_WAITING

    const reach = this.#isAtLimit ? 'turn_has_come' : isThorough ? 'all' : 'front'
    const runs = await claimRuns(db, processId, limit, reach)
    for (const run of runs) {
      await mappingView(db.prisma, run.mappingId, run.mappingVersion).then(
        (mapping) => this.#start(run, mapping),
        (error: unknown) => this.#handBack(run, error),
      )
    }
    return runs.length === BATCH_SIZE
  }

  /** The rest of its batch goes on. It waits a moment, lest it be claimed and handed back in a tight loop. */
  #handBack(run: ClaimedRun, error: unknown): void {
    this.worker.log.failure("a run's mapping could not be loaded", error, { run: run.id })
    this.#held.set(run.id, run)
    this.#settlements.push({ ...handBack(run), delaySeconds: 5 })
  }

  #start(run: ClaimedRun, mapping: MappingView): void {
    const controller = new AbortController()
    const ended = startRun(this.worker, this.executor, run, mapping, controller.signal).then((outcome) => {
      this.#executing.delete(controller)
      if (this.#isStopping) return
      // A cancelled run is claimed once more, and that claim ends it with its reply.
      this.#settlements.push(
        controller.signal.aborted ? handBack(run) : settlementFor(this.worker.seal, run, mapping, outcome),
      )
      this.#settling.wake()
    })
    this.#held.set(run.id, run)
    this.#executing.set(controller, { id: run.id, ended })
  }

  async #settle(): Promise<boolean> {
    const batch = this.#settlements.slice(0, BATCH_SIZE)
    if (batch.length === 0) return false
    // After a stall this process can have claimed a run again, and the earlier claim's reply must not go in with the later's.
    const isCurrent = ({ id, leaseToken }: Settlement): boolean =>
      this.#held.get(id)?.leaseToken === leaseToken
    // Removed only once committed: if the database is away, the next tick tries again.
    const { publishers, hasFreedRuns } = await settleRuns(this.worker.db, batch.filter(isCurrent))
    this.#settlements.splice(0, batch.length)
    for (const { id } of batch.filter(isCurrent)) this.#held.delete(id)
    for (const processId of publishers) this.worker.wakePublisher(processId)
    if (hasFreedRuns || this.#isAtLimit) this.#claiming.wake()
    const left = this.#settlements.length
    if (left > 1 && left < BATCH_SIZE && this.#executing.size > BATCH_SIZE) await sleep(GATHER_MS)
    return left > 0
  }
}
