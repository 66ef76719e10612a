import { Refusal } from '@waggle/core/errors'
import { nameSchema } from '@waggle/core/names'
import type { Database, Tenant, User } from '@waggle/db'
import { z } from 'zod'
import { lockTenant } from '../audit/append.ts'
import type { Caller } from '../caller.ts'
import { givenPasswordSchema } from './passwords.ts'
import { personOf, type SignIn, startSession } from './sessions.ts'
import { accountsOpenedBy, ON_HOST } from './throttle.ts'
import { emailSchema } from './users.ts'

const credentialsSchema = z.object({
  email: emailSchema,
  password: givenPasswordSchema,
  tenant: nameSchema.optional(),
})

type Account = User & { tenant: Tenant }

const wrongCredentials = (): Refusal => new Refusal('unauthenticated', 'Wrong e-mail address or password.')

async function openAccounts(db: Database, given: unknown, sender: string): Promise<[Account, ...Account[]]> {
  const credentials = credentialsSchema.safeParse(given).data
  if (!credentials) throw wrongCredentials()
  // The tenant narrows only what was opened, or the count of guesses would tell which tenants know the address.
  const accounts = await db.prisma.user.findMany({
    where: { email: credentials.email },
    include: { tenant: true },
  })
  const [first, ...others] = (await accountsOpenedBy(db, { ...credentials, sender }, accounts)).filter(
    ({ tenant }) => !credentials.tenant || tenant.name === credentials.tenant,
  )
  if (!first) throw wrongCredentials()
  return [first, ...others]
}

/** Takes `email`, `password` and, if needed, `tenant`. Whatever is wrong with them, the refusal reads the same. */
export async function signInWithPassword(
  db: Database,
  credentials: unknown,
  sender = ON_HOST,
): Promise<SignIn> {
  const accounts = await openAccounts(db, credentials, sender)
  if (accounts.length > 1) return { tenants: accounts.map(({ tenant }) => tenant.name).sort() }
  const [{ id, tenantId, passwordHash }] = accounts
  return db.prisma.$transaction(async (tx) => {
    // The password may have been replaced, or the user removed, while the hash was being checked.
    await lockTenant(tx, tenantId)
    const user = await tx.user.findUnique({ where: { id, passwordHash } })
    if (!user) throw wrongCredentials()
    return startSession(tx, user, 'password')
  })
}

/** Lets a command on the host act as a person, which takes that person's password there too. */
export async function callerOfPassword(host: Caller, email: string, password: string): Promise<Caller> {
  const user = (await openAccounts(host.db, { email, password }, ON_HOST)).find(
    ({ tenantId }) => tenantId === host.tenantId,
  )
  if (!user) throw wrongCredentials()
  return { ...host, actor: personOf(user) }
}
