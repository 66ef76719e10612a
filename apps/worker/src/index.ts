import { setTimeout as sleep } from 'node:timers/promises'
import { currentSealer, Keyring, type SecretClass } from '@waggle/access'
import {
  Queue,
  type RelayWorker,
  reportAlive,
  reportStopped,
  type Stage,
  type WorkerRole,
} from '@waggle/bridge'
import { watchAlerts } from '@waggle/bridge/alerts'
import {
  answerRelayRequests,
  forgetDeadProcesses,
  Intake,
  Publisher,
  purgeExpiredText,
  purgeSurplusDenials,
  type Runner,
  rollUpActivity,
  SessionPool,
} from '@waggle/bridge/pipeline'
import { newId } from '@waggle/core/ids'
import { createLog } from '@waggle/core/log'
import { Pump, repeat } from '@waggle/core/loop'
import { guardedNetwork } from '@waggle/core/network'
import { keysFolder, type Settings } from '@waggle/core/settings'
import { connect } from '@waggle/db'
import type { CanvasPublisher } from '@waggle/team/canvas/publisher'
import { Wakes } from './wakes/wakes.ts'

const SECRETS_BY_ROLE: Record<WorkerRole, SecretClass[]> = {
  intake: ['signer', 'message'],
  publisher: ['signer', 'message'],
  runner: ['provider', 'message'],
  canvas: ['signer'],
}

const TICK_MS = 500
const HOUSEKEEPING_MS = 60_000

export interface RunningWorker {
  /** Finishes or hands back what is in progress, and frees every lease. */
  stop(): Promise<void>
}

export async function startWorker(
  settings: Settings,
  databaseUrl: string,
  roles: WorkerRole[],
): Promise<RunningWorker> {
  const log = createLog(settings, roles.join('+'))
  const keyring = new Keyring(
    keysFolder(settings),
    roles.flatMap((role) => SECRETS_BY_ROLE[role]),
  )
  const db = connect(databaseUrl)
  await keyring.assertComplete(db).catch(async (error: unknown) => {
    await db.close()
    throw error
  })

  const processId = newId()
  const network = guardedNetwork(settings.WAGGLE_ALLOW_HOSTS)
  const wakes = await Wakes.open(databaseUrl, settings.REDIS_URL, log)
  const worker: RelayWorker = {
    db,
    settings,
    log,
    keyring,
    network,
    processId,
    sessions: new SessionPool({ keyring, network, settings }),
    seal: await currentSealer(db.prisma, 'message'),
    wakeRunner: () => (runner ? runner.wake() : wakes.send(Queue.runner)),
    wakePublisher: (owner) => (owner === processId ? publisher?.wake() : wakes.send(Queue.publisher(owner))),
  }
  const wakeCanvas = (): void => (canvas ? canvas.wake() : wakes.send(Queue.canvas))
  // The model and tool libraries are large, and only a runner needs them.
  const running = roles.includes('runner')
    ? (await import('./running.ts')).createRunning(worker, wakeCanvas)
    : null
  const runner: Runner | null = running?.runner ?? null
  const publisher: Publisher | null = roles.includes('publisher') ? new Publisher(worker) : null
  const canvas: CanvasPublisher | null = roles.includes('canvas')
    ? new (await import('@waggle/team/canvas/publisher')).CanvasPublisher(worker)
    : null
  const stages: Stage[] = [
    roles.includes('intake') ? new Intake(worker) : null,
    runner,
    publisher,
    canvas,
  ].filter((stage) => stage !== null)
  if (runner) wakes.listen(Queue.runner, () => runner.wake())
  if (canvas) wakes.listen(Queue.canvas, () => canvas.wake())
  if (publisher) wakes.listen(Queue.publisher(processId), () => publisher.wake())

  const leaseSeconds = settings.WAGGLE_LEASE_SECONDS
  const handshake = { processId, roles, leaseSeconds, queue: settings.REDIS_URL ? 'redis' : 'postgres' }
  // A connection of its own, so that a pool that is full of waiting work does not cost the process its leases.
  const heartbeat = connect(databaseUrl, 1)
  await reportAlive(heartbeat, handshake)

  async function keepHouse(): Promise<void> {
    // Picks up a rotation of the vault's keys.
    worker.seal = await currentSealer(db.prisma, 'message')
    await purgeExpiredText(worker)
    await rollUpActivity(worker)
    await purgeSurplusDenials(worker)
    await running?.keepHouse()
    for (const deadId of await forgetDeadProcesses(worker))
      wakes.discard(Queue.publisher(deadId)).catch(() => {})
  }

  const every = (ms: number, what: string, task: () => Promise<void>): (() => Promise<void>) =>
    repeat(ms, task, (error) => log.failure(`${what} failed, and will be tried until it works`, error))
  const stopReporting = every((leaseSeconds * 1000) / 4, 'reporting health', () =>
    reportAlive(heartbeat, handshake),
  )
  const onRequest = (queue: string, answer: () => Promise<void>): (() => Promise<void>) => {
    const answering = new Pump(
      async () => void (await answer()),
      (error) => log.failure(`answering ${queue} failed`, error),
    )
    wakes.listen(queue, () => answering.wake())
    const stopLooking = every(TICK_MS, 'looking for requests', async () => answering.wake())
    return () => stopLooking().then(() => answering.stop())
  }
  const stopTicking = [
    ...stages.map((stage) => every(TICK_MS, 'looking for work', () => stage.tick())),
    ...(running ? [every(TICK_MS * 2, 'checking claims', running.checkClaims)] : []),
    ...(running ? [onRequest(Queue.receiptRequests, running.answerForReceipts)] : []),
    ...(roles.includes('intake') ? [onRequest(Queue.relayRequests, () => answerRelayRequests(worker))] : []),
    watchAlerts(
      worker,
      roles.some((role) => SECRETS_BY_ROLE[role].includes('signer')) ? worker.sessions : null,
    ),
    every(HOUSEKEEPING_MS, 'housekeeping', keepHouse),
  ]
  log.info('worker started', { process: processId, queue: handshake.queue })

  return {
    async stop() {
      await Promise.all(stopTicking.map((stop) => stop()))
      for (const stage of stages)
        await stage.stop().catch((error: unknown) => log.failure('stopping failed', error))
      await stopReporting()
      await reportStopped(db, processId).catch(() => {})
      const closeQueues = (publisher ? wakes.discard(Queue.publisher(processId)) : Promise.resolve()).finally(
        () => wakes.close(),
      )
      // A queue that is unreachable would wait for ever.
      await Promise.race([closeQueues.catch(() => {}), sleep(2000, undefined, { ref: false })])
      await Promise.all([db.close(), heartbeat.close()])
    },
  }
}
