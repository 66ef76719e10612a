import { found, Refusal } from '@waggle/core/errors'
import { z } from 'zod'
import { audit } from '../audit/append.ts'
import { type Caller, can, type Permission, permissionsOf, type Role } from '../caller.ts'
import { hasSigner } from '../vault/signers.ts'
import { givenPasswordSchema, hashPassword, newPasswordSchema } from './passwords.ts'
import { replacePassword } from './sessions.ts'
import { accountsOpenedBy } from './throttle.ts'

export const changePasswordInput = z.strictObject({
  current: givenPasswordSchema,
  password: newPasswordSchema,
})

export interface CallerDescription {
  tenant: string
  /** Null for the host and for an agent. */
  person: { email: string; name: string; role: Role; hasPassword: boolean } | null
  permissions: Permission[]
  /** Set when an agent's key is held to these design tools. */
  tools?: string[]
  /** Only for a tenant-wide administrator, and only once a signer exists. */
  seesBuzzSettings: boolean
  readsFullReceipts: boolean
}

export async function describeCaller(caller: Caller): Promise<CallerDescription> {
  const { db, tenantId, actor } = caller
  const [tenant, user, seesBuzzSettings] = await Promise.all([
    db.prisma.tenant.findUniqueOrThrow({ where: { id: tenantId } }),
    actor.kind === 'person' ? db.prisma.user.findUnique({ where: { id: actor.userId } }) : null,
    can(caller, 'mappings.manage') && hasSigner(caller),
  ])
  return {
    tenant: tenant.name,
    person: user && {
      email: user.email,
      name: user.name,
      role: user.role,
      hasPassword: user.passwordHash !== null,
    },
    permissions: permissionsOf(caller),
    ...(actor.kind === 'agent' && actor.tools && { tools: actor.tools }),
    seesBuzzSettings,
    readsFullReceipts: user?.readsFullReceipts ?? actor.kind === 'host',
  }
}

/** Ends all of the person's sessions, the present one included. */
export async function changePassword(
  caller: Caller,
  { current, password }: z.output<typeof changePasswordInput>,
): Promise<void> {
  const { db, actor } = caller
  if (actor.kind !== 'person' || caller.appId) {
    throw new Refusal(
      'forbidden',
      'Only a person, signed in or with a tenant-wide key, can change their password.',
    )
  }
  const account = found(await db.prisma.user.findUnique({ where: { id: actor.userId } }), 'user')
  const guess = { email: account.email, password: current, sender: 'signed in', isTrusted: true }
  const [user] = await accountsOpenedBy(db, guess, [account])
  if (!user) {
    throw new Refusal('invalid', 'The password was not changed.', [
      { field: 'current', message: 'is not your password' },
    ])
  }
  const passwordHash = await hashPassword(password)
  await db.prisma.$transaction(async (tx) => {
    await audit(tx, caller, { action: 'password.change', target: user.email })
    await replacePassword(tx, user.id, passwordHash)
  })
}
