import { readSettings } from '@waggle/core/settings'
import { expect, test } from 'vitest'
import { callCounter } from './rates.ts'
import { senderOf } from './sender.ts'

test.each([
  ['no proxy', '203.0.113.9', undefined, '', '203.0.113.9'],
  ['a header from a client', '203.0.113.9', '198.51.100.1', '', '203.0.113.9'],
  ['a proxy on this host', '::ffff:127.0.0.1', '198.51.100.1, 203.0.113.9', '', '203.0.113.9'],
  ['a proxy that is not listed', '10.0.0.2', '203.0.113.9', '', '10.0.0.2'],
  ['two listed proxies', '10.0.0.2', '198.51.100.1, 203.0.113.9:4711, 10.0.0.3', '10.0.0.0/8', '203.0.113.9'],
  ['IPv6', '::1', '[2001:db8:1:2:3:4:5:6]:4711', '', '2001:db8:1:2::/64'],
  ['nonsense', '::1', 'anything', '', 'unknown'],
])('the sender, with %s', (_, peer, forwarded, proxies, sender) => {
  const headers = new Headers({ 'x-waggle-peer': peer, ...(forwarded && { 'x-forwarded-for': forwarded }) })
  const { WAGGLE_TRUSTED_PROXIES } = readSettings({ WAGGLE_TRUSTED_PROXIES: proxies })
  expect(senderOf(headers, WAGGLE_TRUSTED_PROXIES)).toBe(sender)
})

test.each([
  ['caller', 3],
  ['intake', 30],
  ['stranger', 600],
])('each %s has an allowance of its own', async (kind, allowed) => {
  const count = callCounter(readSettings({ WAGGLE_API_CALLS_PER_MINUTE: '3' }))
  for (let call = 0; call < allowed; call++) await count(kind, 'one')
  await expect(count(kind, 'one')).rejects.toMatchObject({ code: 'too_many', retryAfter: expect.any(Number) })
  await count(kind, 'another')
})
