import { expect, test } from 'vitest'
import { atLeast, atMost, compare } from './measure.ts'
import { bestOf } from './pipeline/best-of.ts'
import { Tally } from './pipeline/tally.ts'
import { percentile } from './statistics.ts'

test('a percentile is the value at the nearest rank', () => {
  const values = Array.from({ length: 300 }, (_, index) => 300 - index)
  expect([50, 99].map((percent) => percentile(values, percent))).toEqual([150, 297])
  expect(percentile([7, 9], 99)).toBe(9)
  expect(percentile([], 50)).toBeNull()
})

test.each([
  [20, 10, atLeast(2), true],
  [19, 10, atLeast(2), false],
  [20, null, atLeast(2), false],
  [5, 10, atMost(0.5), true],
  [6, 10, atMost(0.5), false],
  [null, 10, atMost(0.5), false],
])('%s against %s', (waggle, reference, target, met) => {
  expect(compare({ waggle, reference, target }).met).toBe(met)
})

test('the best peer is one that qualifies, and is unknown while any is absent', async () => {
  const peers = [3, null, 5].map((figure) => ({ name: `peer ${figure}`, isPresent: true, figure }))
  const best = (list) => bestOf(list, Math.max, async ({ figure }) => figure)
  expect(await best(peers)).toEqual({ reference: 5, referenceName: 'peer 5' })
  expect((await best([peers[1]])).reference).toBeNull()
  expect((await best([...peers, { name: 'gone', isPresent: false }])).reference).toBeNull()
})

test('a tally tells answers from merges, repeats, failures and silence', () => {
  const tally = new Tally()
  const idOf = (number) => String(number).repeat(64)
  const reply = (number, content, at) =>
    tally.addReply({ tags: [['e', idOf(number), '', 'reply']], content }, at)
  for (const number of [1, 2, 3, 4, 5]) tally.addMention({ id: idOf(number), content: `q${number}x` }, 100)
  reply(1, 'Answer to q1x.', 300)
  reply(2, 'Answer to q2x q3x.', 600)
  reply(1, 'Answer to q1x.', 700)
  reply(4, 'That failed.', 800)
  reply(9, 'Answer to q5x.', 900)
  expect(tally.counts()).toEqual({ asked: 5, answered: 2, merged: 2, unanswered: 2, repeats: 1, wrong: 1 })
  expect([tally.latencies, tally.rateSince(100), tally.isComplete]).toEqual([[200, 500], 4, false])
})
