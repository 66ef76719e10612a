import { expect, onTestFinished, test, vi } from 'vitest'
import { RelayClock } from './relay-clock.ts'

test("a step in this machine's wall clock does not move the relay's", () => {
  const clock = new RelayClock()
  clock.observe(new Date().toUTCString(), Date.now())
  const before = clock.now()
  vi.setSystemTime(Date.now() + 3_600_000)
  onTestFinished(() => vi.useRealTimers())
  expect(clock.now() - before).toBeLessThan(900)
  expect(clock.offsetSeconds).toBeLessThan(-900)
})
