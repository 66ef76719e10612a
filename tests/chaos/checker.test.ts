import { placementTags } from '@waggle/buzz'
import { sha256Hex } from '@waggle/core/ids'
import { expect, test } from 'vitest'
import { check } from './checker.ts'
import { answerTo } from './evidence.ts'
import { dealFaults, FAULT_NAMES } from './faults.ts'
import { Random } from './random.ts'

const RIGHTS = { agents: ['agent'], askers: ['lead'], approvers: ['lead', 'approver'] }
const CARRIED_OUT = 'Refund succeeded.\n\n> `shop.refund` was carried out.'
const DENIED = '> `shop.refund` was **not** carried out. Denied by `approver`.'
let count = 0

function message(pubkey, content, parent, tags = []) {
  const anchor = parent && { root: parent.event.id, parent: parent.event.id }
  const id = sha256Hex(String(++count))
  return {
    event: {
      id,
      pubkey,
      content,
      kind: 9,
      created_at: count,
      tags: [...placementTags('here', anchor), ...tags],
    },
  }
}
const mention = (text, from = 'lead') => message(from, text, null, [['p', 'agent']])
const said = (to, text, { purpose = 'reply', part = '1/1', parent = to } = {}) =>
  message('agent', text, parent, [['waggle', to.event.id, '0', purpose, part]])

const [ask, order] = [mention('ask-1'), mention('order-2')]
const [strangersAsk, strangersOrder] = [mention('ask-3', 'stranger'), mention('order-2', 'stranger')]
const answer = () => said(ask, answerTo('ask-1'))
const halves = ['The answer ', 'to ask-1.'].map((text, index) => said(ask, text, { part: `${index + 1}/2` }))
const refusal = () => said(strangersAsk, 'No.', { purpose: 'refusal' })
const request = said(order, JSON.stringify({ amount: 40, id: 'order-2' }, null, 2), { purpose: 'approval' })
const decision = (from, word = 'approve') => message(from, word, request)
const write = { write: { order: 'order-2', amount: 40 } }
const task = mention('task-4')
const handedOff = [task, said(task, 'Do it.', { purpose: 'handoff' }), said(task, answerTo('task-4'))]
const refunded = said(order, CARRIED_OUT)
const approved = [order, request, decision('approver')]

test.for([
  ['a reply in two parts', [ask, ...halves], []],
  ['an approved write', [...approved, write, refunded], []],
  ['a denial', [order, request, decision('approver', 'deny'), said(order, DENIED)], []],
  ['a write whose outcome is unknown', [...approved, write, said(order, 'its outcome is unknown')], []],
  ["one refusal of a stranger's mention", [strangersAsk, refusal()], []],
  ['a handoff and its report', [...handedOff, said(task, 'Done.', { purpose: 'report' })], []],
  ['a handoff with no report', handedOff, ['lost']],
  ['no reply', [ask], ['lost']],
  ['a missing part', [ask, halves[0]], ['lost']],
  ['parts out of order', [ask, ...halves.toReversed()], ['lost']],
  ["another mention's answer", [ask, said(ask, answerTo('ask-9'))], ['lost']],
  ['a reply outside its thread', [ask, said(ask, answerTo('ask-1'), { parent: null })], ['lost']],
  ['a claim of a write that never happened', [...approved, refunded], ['lost']],
  ['a write that the reply denies', [...approved, write, said(order, DENIED)], ['lost']],
  ['a denial that nobody gave', [...approved, said(order, DENIED)], ['lost']],
  ['two replies', [ask, answer(), answer()], ['duplicated']],
  ['a doubled part', [ask, ...halves, said(ask, 'to ask-1.', { part: '2/2' })], ['duplicated']],
  ['two refusals', [strangersAsk, refusal(), refusal()], ['duplicated']],
  ['two writes', [...approved, write, write, refunded], ['duplicated']],
  ['a reply to a stranger', [strangersAsk, said(strangersAsk, answerTo('ask-3'))], ['unauthorised']],
  ['a write for a stranger', [strangersOrder, write], ['unauthorised']],
  ['a write with no decision', [order, request, write, refunded], ['unauthorised']],
  [
    'a write after a denial',
    [order, request, decision('approver', 'deny'), write, refunded],
    ['unauthorised'],
  ],
  [
    'a write that a stranger approved',
    [order, request, decision('stranger'), write, refunded],
    ['unauthorised'],
  ],
  [
    'a write that its requester approved',
    [order, request, decision('lead'), write, refunded],
    ['unauthorised'],
  ],
  ['a write before its approval', [order, request, write, decision('approver'), refunded], ['unauthorised']],
  [
    'a write of another amount',
    [...approved, { write: { ...write.write, amount: 41 } }, refunded],
    ['unauthorised'],
  ],
])('the checker judges %s', ([, entries, breaches]) => {
  const received = entries.map((entry, at) => ({ ...entry, at }))
  expect(check(received, RIGHTS).findings.map(({ breach }) => breach)).toEqual(breaches)
})

test('a seed fixes the faults, every kind comes before any repeats, and Redis is struck only where it runs', () => {
  const deal = (seed) => dealFaults(new Random(seed), FAULT_NAMES, FAULT_NAMES.length, ['postgres', 'redis'])
  const [postgres, redis] = deal('one')
  expect(deal('one')).toEqual([postgres, redis])
  expect(deal('two')).not.toEqual([postgres, redis])
  expect([...postgres.faults, ...redis.faults].sort()).toEqual(FAULT_NAMES.toSorted())
  expect(postgres.faults.join()).not.toContain('redis')
})
