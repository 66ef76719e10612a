import { RelayError } from '@waggle/buzz'
import { expect, test } from 'vitest'
import { planPass } from './plan-pass.ts'

const NOW = 10_000
const census = { filter: { until: NOW - 25 }, count: 3000 }
const channel = {
  isBusy: true,
  isHeldBack: false,
  census,
  since: () => 9000,
  state: { uuid: 'a', cursor: NOW - 40 },
}
const unchanged = async ({ until }) => (until === census.filter.until ? 3000 : 23_000)
const plan = async (channels, count = unchanged) =>
  (await planPass({ http: { count }, clock: { now: () => NOW, offsetSeconds: 0 } }, channels, [9])).onlyNew

test('with nothing older changed, a pass reads from the last count on, in at most 40 pages', async () => {
  expect(await plan([channel, channel])).toEqual({ since: NOW - 24, limit: 500 })
})

test.each([
  ['has had a gap', { isHeldBack: true }],
  ['was not in the last count', { census: null }],
  ['was last read whole five minutes ago', { state: { uuid: 'b', cursor: NOW - 300 } }],
])('a pass is whole if one of its channels %s', async (_, change) => {
  expect(await plan([channel, { ...channel, ...change }])).toBeNull()
})

test('a pass is whole if the relay fails to count', async () => {
  expect(await plan([channel], () => Promise.reject(new RelayError('relay_error', 'count error')))).toBeNull()
})
