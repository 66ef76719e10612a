import { Queue, Worker } from 'bullmq'
import { Redis } from 'ioredis'
import type { WakeBackend } from './backend.ts'

/** BullMQ jobs, each of which wakes one worker. */
export function redisWakes(url: string, onError: () => void): WakeBackend {
  const connection = new Redis(url, { maxRetriesPerRequest: null }).on('error', () => {})
  const options = { connection, prefix: 'waggle' }
  const queues = new Map<string, Queue>()
  const workers: Worker[] = []

  function queueNamed(name: string): Queue {
    const queue = queues.get(name) ?? new Queue(name, options).on('error', onError)
    queues.set(name, queue)
    return queue
  }

  return {
    send: (name) => queueNamed(name).add('wake', {}, { removeOnComplete: true, removeOnFail: true }),
    listen(name, onWake) {
      workers.push(new Worker(name, async () => onWake(), options).on('error', onError))
    },
    async discard(name) {
      const queue = queueNamed(name)
      queues.delete(name)
      await queue.obliterate({ force: true }).finally(() => queue.close())
    },
    async close() {
      await Promise.allSettled([
        ...workers.map((worker) => worker.close(true)),
        ...[...queues.values()].map((queue) => queue.close()),
      ])
      connection.disconnect()
    },
  }
}
