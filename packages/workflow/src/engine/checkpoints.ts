import { randomUUID } from 'node:crypto'
import { type Checkpoint, type RunJob, storeCheckpoint, type Worker } from '@waggle/bridge'
import { sha256Hex } from '@waggle/core/ids'
import { type RunStep, statement } from '@waggle/db'
import type { LoadedWorkflow } from '../definition/load-workflow.ts'
import { fail, RunEnded } from './endings.ts'

export const MAX_CHECKPOINT_BYTES = 1_500_000
const MAX_TOKENS_PER_CALL = 20_000_000
/** A step that is over sooner is never stored as running, which saves a write. */
const SHOW_RUNNING_AFTER_MS = 400

/** What a step tells operators of itself, so ids, names and counts only. */
export interface StepNotes {
  inputTokens?: number | undefined
  outputTokens?: number | undefined
  detail?: object
  /** For work that began before its checkpoint did. */
  startedAt?: Date
}

export function addUsage(
  notes: StepNotes,
  { inputTokens = 0, outputTokens = 0 }: Pick<StepNotes, 'inputTokens' | 'outputTokens'>,
): void {
  notes.inputTokens = (notes.inputTokens ?? 0) + believable(inputTokens)
  notes.outputTokens = (notes.outputTokens ?? 0) + believable(outputTokens)
}

/** A count is the provider's word, and one that its column cannot hold would fail the checkpoint. */
const believable = (tokens: number): number => Math.min(Math.max(0, Math.round(tokens)), MAX_TOKENS_PER_CALL)

/** What is sealed. The salt keeps a short result from being guessed from its digest. */
export interface StepRecord {
  salt: string
  output: unknown
}

const inheritSteps = statement<[runId: string, retryOfId: string, workflow: string, version: number]>(`
  INSERT INTO "RunStep" ("runId", key, type, state, "sealedOutput", digest, detail, "isInherited", "startedAt", "finishedAt")
  SELECT $1, s.key, s.type, s.state, s."sealedOutput", s.digest, s.detail, true, s."startedAt", s."finishedAt"
  FROM "RunStep" s JOIN "Run" r ON r.id = s."runId"
  WHERE r.id = $2 AND r.workflow = $3 AND r."workflowVersion" = $4 AND s."sealedOutput" IS NOT NULL
  ON CONFLICT DO NOTHING`)

/** A run's finished steps. A step with a checkpoint returns what it returned before, and never runs again. */
export class Checkpoints {
  /** The last step's, which goes with the run's outcome. */
  unstored: Checkpoint | undefined

  private constructor(
    private readonly worker: Worker,
    private readonly job: RunJob,
    private readonly workflow: LoadedWorkflow,
    private readonly finished: Map<string, RunStep>,
  ) {}

  /** A retry takes over the finished steps of the run before it, unless the workflow has changed since. */
  static async load(worker: Worker, job: RunJob, workflow: LoadedWorkflow): Promise<Checkpoints> {
    const { id, retryOfId, workflowVersion } = job.run
    if (retryOfId && workflowVersion === null)
      await inheritSteps(worker.db, id, retryOfId, workflow.definition.name, workflow.version)
    const rows =
      retryOfId || workflowVersion !== null
        ? await worker.db.prisma.runStep.findMany({ where: { runId: id, state: 'done' } })
        : []
    return new Checkpoints(worker, job, workflow, new Map(rows.map((row) => [row.key, row])))
  }

  recall<Output>(key: string): { output: Output } | undefined {
    const sealed = this.finished.get(key)?.sealedOutput
    return sealed ? JSON.parse(this.worker.keyring.open('message', sealed)) : undefined
  }

  isInherited(key: string): boolean {
    return this.finished.get(key)?.isInherited ?? false
  }

  /** With `isLast`, nothing but the run's outcome may follow, and the checkpoint needs no commit of its own. */
  async run<Output>(
    key: string,
    type: string,
    work: (notes: StepNotes) => Promise<Output>,
    isLast = false,
  ): Promise<Output> {
    const earlier = this.recall<Output>(key)
    if (earlier) return earlier.output
    this.job.signal.throwIfAborted()

    const step = { key, type, startedAt: new Date() }
    const notes: StepNotes = {}
    let showing: Promise<unknown> | undefined
    const timer = setTimeout(() => {
      showing = this.#store({ ...step, state: 'running' }).catch(() => {})
    }, SHOW_RUNNING_AFTER_MS)
    const finish = async (state: Checkpoint['state']): Promise<Checkpoint> => {
      clearTimeout(timer)
      await showing
      return { ...step, ...notes, state, finishedAt: state === 'waiting' ? null : new Date() }
    }

    let json: string
    try {
      json = JSON.stringify({ salt: randomUUID(), output: await work(notes) } satisfies StepRecord)
      if (Buffer.byteLength(json) > MAX_CHECKPOINT_BYTES) throw fail('step_too_large')
    } catch (error) {
      const kind = error instanceof RunEnded ? error.outcome.kind : 'failed'
      const hasFailed = kind === 'failed' && !this.job.signal.aborted
      await this.#store(await finish(kind === 'parked' ? 'waiting' : hasFailed ? 'failed' : 'stopped'))
      throw error
    }
    // Read back from its JSON, so that the first pass sees exactly what a replay will.
    const record: StepRecord = JSON.parse(json)
    const done = { ...(await finish('done')), sealedOutput: this.worker.seal(json), digest: sha256Hex(json) }
    // The outcome of an interrupted run is dropped.
    if (isLast && !this.job.signal.aborted) this.unstored = done
    else await this.#store(done)
    return record.output as Output
  }

  #store(checkpoint: Checkpoint): Promise<void> {
    const { id, leaseToken } = this.job.run
    const { definition, version: workflowVersion } = this.workflow
    return storeCheckpoint(this.worker.db, {
      id,
      leaseToken,
      workflow: definition.name,
      workflowVersion,
      checkpoint,
    })
  }
}
