import { statSync } from 'node:fs'
import { join } from 'node:path'
import {
  callerOfSession,
  changePassword,
  endSession,
  inviteUser,
  listUsers,
  sessionSecret,
  signInWithOidc,
  signInWithPassword,
} from '@waggle/access'
import { keysFolder, readSettings } from '@waggle/core/settings'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import * as passwords from '../../packages/access/src/identity/passwords.ts'
import { addPerson, auditedChanges, PASSWORD } from '../support/people.ts'
import { createStore } from '../support/store.ts'

const email = 'ines@example.test'
const attempt = (db, credentials, sender) =>
  signInWithPassword(db, credentials, sender).then(
    () => 'in',
    ({ code, message }) => `${code}: ${message}`,
  )
const guesses = async (db, address, count) =>
  (
    await Promise.all(Array.from({ length: count }, () => attempt(db, { email: address, password: 'wrong' })))
  ).sort()

describe('by password', () => {
  test('a session lasts until it is ended or expires, and neither it nor the password is stored', async () => {
    const { db, prisma, host } = await createStore()
    const first = await addPerson(host, 'lead', email, 'caf\u00e9 au lait, please')
    const { session } = await signInWithPassword(db, {
      email: ' Ines@Example.test ',
      password: 'cafe\u0301 au lait, please',
    })
    expect(JSON.stringify(await prisma.user.findMany({ include: { sessions: true } }))).not.toMatch(
      /au lait|wgs_/,
    )
    expect(await auditedChanges(host, 'user.sign_in')).toHaveLength(2)
    await endSession(db, first.session)
    expect(await callerOfSession(host, first.session)).toBeNull()
    expect(await callerOfSession(host, session)).toMatchObject({ actor: { email, role: 'lead' } })
    await prisma.session.updateMany({ data: { expiresAt: new Date(Date.now() - 1000) } })
    expect(await callerOfSession(host, session)).toBeNull()
  })

  test('ten guesses are allowed, even at once, and an unknown address is answered alike', async () => {
    const { db, prisma, host } = await createStore()
    await addPerson(host, 'lead', email)
    const answers = await guesses(db, email, 12)
    expect(answers.map((answer) => answer.split(':')[0])).toEqual([
      ...Array(2).fill('too_many'),
      ...Array(10).fill('unauthenticated'),
    ])
    expect(await guesses(db, 'nobody@example.test', 12)).toEqual(answers)
    expect(await attempt(db, { email, password: PASSWORD })).toMatch(/^too_many/)
    await prisma.throttle.updateMany({ data: { expire: Date.now() - 1 } })
    expect(await attempt(db, { email, password: PASSWORD })).toBe('in')
  })

  test("a stranger's guesses lock out neither the owner nor anyone else", async () => {
    const { db, prisma, host } = await createStore()
    await addPerson(host, 'lead', email)
    const [right, wrong] = [PASSWORD, 'wrong'].map((password) => ({ email, password }))
    const setCounts = (key, points) => prisma.throttle.updateMany({ where: { key }, data: { points } })
    const ofAccount = { startsWith: `password:${(await prisma.user.findFirst()).id}/` }

    expect(await attempt(db, wrong, 'stranger')).toMatch(/^unauthenticated/)
    await setCounts(ofAccount, 10)
    expect(await attempt(db, right, 'stranger')).toMatch(/^too_many/)
    expect(await attempt(db, right, 'home')).toBe('in')

    await setCounts({ endsWith: '/all' }, 100)
    expect(await attempt(db, right, 'another stranger')).toMatch(/^too_many/)
    await setCounts({ contains: 'from/' }, 50)
    expect(await attempt(db, { ...wrong, email: 'else@example.test' }, 'stranger')).toMatch(/^too_many/)
    expect([await attempt(db, right, 'home'), await attempt(db, right)]).toEqual(['in', 'in'])
  })

  test('guesses from many senders wait in one short line, which the owner does not join', async () => {
    const { db, host } = await createStore()
    await addPerson(host, 'lead', email)
    let open = null
    const opened = new Promise((resolve) => {
      open = resolve
    })
    const realCheck = passwords.passwordMatches
    const check = vi
      .spyOn(passwords, 'passwordMatches')
      .mockImplementation((password, hash) => (hash ? realCheck(password, hash) : opened))
    onTestFinished(() => check.mockRestore())
    const answers = []
    const flood = Array.from({ length: 40 }, async (_, index) =>
      answers.push(await attempt(db, { email: `${index}@example.test`, password: 'x' }, `sender ${index}`)),
    )
    await expect.poll(() => answers).toEqual(Array(7).fill(expect.stringMatching(/^unavailable/)))
    expect(check).toHaveBeenCalledOnce()
    expect(await attempt(db, { email, password: PASSWORD })).toBe('in')
    // A password that was never checked is no wrong guess, however often it is tried.
    const fromNewPlace = () => attempt(db, { email, password: PASSWORD }, 'a new place')
    for (let tries = 0; tries < 11; tries++) expect(await fromNewPlace()).toMatch(/^unavailable/)
    open(false)
    await Promise.all(flood)
    expect(await fromNewPlace()).toBe('in')
  })

  test('malformed credentials read as wrong ones', async () => {
    const { db } = await createStore()
    for (const credentials of [
      undefined,
      { email: 'a\0@example.test', password: 'x' },
      { email: { not: '' }, password: 'x' },
      { email, password: 'x'.repeat(100_000) },
    ]) {
      expect(await attempt(db, credentials)).toBe('unauthenticated: Wrong e-mail address or password.')
    }
  })

  test('the tenant is asked for only when the password opens more than one', async () => {
    const { db, host, otherTenant } = await createStore()
    await addPerson(host, 'lead', email)
    await addPerson(await otherTenant('squatter'), 'admin', email, 'what the squatter chose')
    const { session } = await signInWithPassword(db, { email, password: PASSWORD })
    expect((await callerOfSession(host, session)).tenantId).toBe(host.tenantId)
    expect(await attempt(db, { email, password: 'what the squatter chose', tenant: 'default' })).toMatch(
      /^unauthenticated/,
    )
    await addPerson(await otherTenant('second'), 'viewer', email)
    expect(await signInWithPassword(db, { email, password: PASSWORD })).toEqual({
      tenants: ['default', 'second'],
    })
  })

  test('signing in to one tenant buys no guesses in another', async () => {
    const { db, host, otherTenant } = await createStore()
    await addPerson(host, 'lead', email)
    await guesses(db, email, 9)
    await addPerson(await otherTenant(), 'admin', email, 'what the squatter chose')
    expect(await attempt(db, { email, password: PASSWORD })).toMatch(/^unauthenticated/)
  })

  test('changing a password takes the old one, and ends every session', async () => {
    const { db, host } = await createStore()
    const person = await addPerson(host, 'viewer', email)
    const change = { current: PASSWORD, password: 'a brand new password' }
    await expect(changePassword(host, change)).rejects.toMatchObject({ code: 'forbidden' })
    await changePassword(person, change)
    await expect(changePassword(person, change)).rejects.toMatchObject({ problems: [{ field: 'current' }] })
    expect(await callerOfSession(host, person.session)).toBeNull()
    expect(await attempt(db, { email, password: change.password })).toBe('in')
    expect(await auditedChanges(host, 'password.change')).toMatchObject([{ actor: email }])
  })
})

describe('by OIDC', () => {
  const claims = { iss: 'https://id.example.test', sub: 'ines', email, email_verified: true }
  const FORBIDDEN = { code: 'forbidden' }

  test('a verified address binds the account, and from then on only the subject counts', async () => {
    const { db, host } = await createStore()
    await addPerson(host, 'lead', email)
    for (const change of [
      { email_verified: false },
      { email_verified: 'false' },
      { email_verified: undefined },
      { email: 'else@example.test' },
    ]) {
      await expect(signInWithOidc(db, { ...claims, ...change })).rejects.toMatchObject(FORBIDDEN)
    }
    await signInWithOidc(db, claims)
    await expect(signInWithOidc(db, { ...claims, sub: 'the next owner' })).rejects.toMatchObject(FORBIDDEN)
    await expect(signInWithOidc(db, { iss: 'https://else.example.test', sub: 'ines' })).rejects.toMatchObject(
      FORBIDDEN,
    )
    const { session } = await signInWithOidc(db, { ...claims, email: 'renamed@example.test' })
    expect(await callerOfSession(host, session)).toMatchObject({ actor: { email } })
    expect(await auditedChanges(host, 'user.bind_oidc')).toMatchObject([{ detail: { oidcSubject: 'ines' } }])
  })

  test("another tenant's invitation is taken up only if it is chosen and still open", async () => {
    const { db, prisma, host, otherTenant } = await createStore()
    await addPerson(host, 'lead', email)
    const other = await otherTenant()
    await inviteUser(other, { email, role: 'operator' })
    expect(await signInWithOidc(db, claims)).toEqual({ tenants: ['default', 'other'] })
    await prisma.invitation.updateMany({ data: { expiresAt: new Date(Date.now() - 1000) } })
    await signInWithOidc(db, claims, 'other')
    expect(await listUsers(other)).toEqual([])
    await inviteUser(other, { email, role: 'operator' })
    await signInWithOidc(db, claims, 'other')
    expect(await listUsers(other)).toMatchObject([
      { email, role: 'operator', hasPassword: false, hasOidc: true },
    ])
  })

  test('half a configuration is refused, naming what is missing', () => {
    expect(() => readSettings({ WAGGLE_OIDC_ISSUER: claims.iss, WAGGLE_OIDC_CLIENT_ID: 'waggle' })).toThrow(
      'WAGGLE_OIDC_CLIENT_SECRET',
    )
  })
})

test('the cookie secret is made once, in a private file, unless it is given', async () => {
  const { settings } = await createStore()
  expect(sessionSecret(settings)).toMatch(/^wgc_[\w-]{43}$/)
  expect(sessionSecret(settings)).toBe(sessionSecret(settings))
  expect(statSync(join(keysFolder(settings), 'session.secret')).mode & 0o777).toBe(0o600)
  expect(sessionSecret({ ...settings, NEXTAUTH_SECRET: 'given' })).toBe('given')
})
