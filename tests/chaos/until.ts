import { setTimeout as sleep } from 'node:timers/promises'

/** Whether the condition came to hold in that time. */
export async function until(
  holds: () => boolean | Promise<boolean>,
  ms: number,
  everyMs = 25,
): Promise<boolean> {
  for (const giveUpAt = performance.now() + ms; performance.now() < giveUpAt; await sleep(everyMs))
    if (await holds()) return true
  return false
}
