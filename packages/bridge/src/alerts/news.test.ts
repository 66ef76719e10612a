import { expect, test } from 'vitest'
import { findNews, PATIENCE_MS, QUIET_MS } from './news.ts'

/** Returns a function that lets time pass, looks, and gives what is said. */
function watcher() {
  let [memory, now] = [{}, Date.now()]
  return (afterMs, observed) => {
    now += afterMs
    const found = findNews(memory, observed, now)
    memory = JSON.parse(JSON.stringify(found.memory))
    return found.news.map(({ text }) => text)
  }
}

test('a storm is one message, then one for each quiet spell in which it grew', () => {
  const look = watcher()
  const letters = (count, newestId) => ({ dead_letters: { count, newestId } })
  expect(look(0, letters(0, ''))).toEqual([])
  expect(look(1, letters(3, 'a'))).toEqual(['Open dead letters: 3.'])
  expect(look(1, letters(900, 'b'))).toEqual([])
  expect(look(1, { reconciliation: { count: 1, newestId: 'a' } })).toEqual([
    'Actions that need reconciling: 1.',
  ])
  expect(look(QUIET_MS, letters(1001, 'c'))).toEqual(['Open dead letters: 1,000+.'])
  expect(look(QUIET_MS, letters(1001, 'c'))).toEqual([])
  expect(look(QUIET_MS, letters(2, 'a'))).toEqual([])
  expect(look(1, letters(2, 'd'))).toEqual(['Open dead letters: 2.'])
  expect(look(QUIET_MS, letters(3, 'd'))).toEqual(['Open dead letters: 3.'])
})

test('a stall is reported once it lasts, again for a new cause, and when it ends', () => {
  const look = watcher()
  expect(look(0, { stalled: ['No runner'] })).toEqual([])
  expect(look(PATIENCE_MS, { stalled: [] })).toEqual([])
  expect(look(1, { stalled: ['No runner'] })).toEqual([])
  expect(look(PATIENCE_MS, { stalled: ['No runner'] })).toEqual(['Work is stalled. No runner.'])
  expect(look(QUIET_MS, { stalled: ['No runner', 'Work is old'] })).toEqual([])
  expect(look(PATIENCE_MS, { stalled: ['No runner', 'Work is old'] })).toEqual([
    'Work is stalled. No runner. Work is old.',
  ])
  expect(look(1, { stalled: [] })).toEqual([])
  expect(look(QUIET_MS, { stalled: [] })).toEqual(['Work is moving again.'])
  expect(look(QUIET_MS, { stalled: [] })).toEqual([])
})
