import { scryptSync } from 'node:crypto'
import { callerOfSession, signInWithPassword } from '@waggle/access'

export const PASSWORD = 'a long enough password'

/** A hash records its own cost, so a test's user can have one that takes no time to check. */
export async function addUser({ db, tenantId }, { password, ...person }) {
  const key = scryptSync(password, 'salt', 32, { N: 16, r: 8, p: 1 }).toString('base64url')
  const data = { ...person, passwordHash: `scrypt$16$8$1$salt$${key}` }
  const where = { email_tenantId: { email: person.email, tenantId } }
  await db.prisma.user.upsert({ where, create: { ...data, tenantId }, update: data })
}

/** A real user of the host's tenant, signed in. */
export async function addPerson(host, role, email = `${role}@example.test`, password = PASSWORD) {
  await addUser(host, { email, name: role, role, password })
  const { name: tenant } = await host.db.prisma.tenant.findUnique({ where: { id: host.tenantId } })
  const { session } = await signInWithPassword(host.db, { email, password, tenant })
  return { ...(await callerOfSession(host, session)), email, session }
}

export const auditedChanges = ({ db, tenantId }, action) =>
  db.prisma.auditEntry.findMany({
    where: { tenantId, action },
    select: { actor: true, target: true, detail: true },
    orderBy: { seq: 'asc' },
  })

export const tokenOf = (path) => path.replace('/join/', '')

/** Signs in to a running dashboard, as its form does. */
export async function signIn(url, email, password) {
  const cookiesOf = (setCookie) => setCookie.map((cookie) => cookie.split(';')[0]).join('; ')
  const csrf = await fetch(`${url}/api/auth/csrf`)
  const response = await fetch(`${url}/api/auth/callback/credentials`, {
    method: 'POST',
    headers: { cookie: cookiesOf(csrf.headers.getSetCookie()) },
    body: new URLSearchParams({ ...(await csrf.json()), email, password, json: 'true' }),
  })
  const setCookie = response.headers.getSetCookie()
  return { cookie: cookiesOf(setCookie), setCookie }
}
