import {
  attestedOwner,
  createSigner,
  generateSecretKey,
  parseSecretKey,
  type Signer,
  type Tag,
} from '@waggle/buzz'
import { assertNoProblems, found, Refusal } from '@waggle/core/errors'
import { parseJson } from '@waggle/core/json'
import { nameSchema, reasonSchema } from '@waggle/core/names'
import type { Transaction } from '@waggle/db'
import { z } from 'zod'
import { audit, lockTenant } from '../audit/append.ts'
import { authorise, type Caller } from '../caller.ts'
import { openCredential, SIGNER_PROVIDER, writeCredential } from './credentials.ts'
import type { Keyring } from './keyring.ts'

export const importSignerInput = z.strictObject({
  name: nameSchema,
  secretKey: z.string().max(200),
  /** The owner's NIP-OA attestation, as the JSON array that `BUZZ_AUTH_TAG` holds. */
  authTag: z.string().max(2000).optional(),
})

export const revokeSignerInput = z.strictObject({ name: nameSchema, reason: reasonSchema })

export interface SignerReference {
  credential: string
  pubkey: string
}

interface SignerSecret {
  secretKey: string
  authTag?: Tag | undefined
}

export function generateSigner(caller: Caller, { name }: { name: string }): Promise<SignerReference> {
  return importSigner(caller, { name, secretKey: generateSecretKey() })
}

/** Importing the same key under the same name again replaces its attestation. A name never changes key. */
export async function importSigner(
  caller: Caller,
  input: z.output<typeof importSignerInput>,
): Promise<SignerReference> {
  authorise(caller, 'vault.manage')
  const { name } = input
  const secretKey = parseSecretKey(input.secretKey)
  if (!secretKey) throw new Refusal('invalid', 'That is not a secret key: give 64 hex digits or an nsec.')
  const { pubkey } = createSigner(secretKey)
  const secret: SignerSecret = {
    secretKey,
    authTag: input.authTag ? parseAuthTag(input.authTag, pubkey) : undefined,
  }

  await caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, caller.tenantId)
    const clashes = await tx.credential.findMany({
      where: { OR: [{ pubkey }, { tenantId: caller.tenantId, provider: SIGNER_PROVIDER, name }] },
    })
    for (const other of clashes) {
      if (other.pubkey !== pubkey)
        throw new Refusal('conflict', 'A signer of that name exists, with another key.')
      if (other.revokedAt) throw new Refusal('conflict', 'That key was revoked and cannot be used again.')
      if (other.tenantId !== caller.tenantId || other.name !== name) {
        throw new Refusal('conflict', 'That key is already in the vault under another name.')
      }
    }
    await writeCredential(tx, caller, {
      provider: SIGNER_PROVIDER,
      name,
      secret: JSON.stringify(secret),
      pubkey,
    })
  })
  return { credential: name, pubkey }
}

/** Adds an owner's attestation to a stored signer, which only a process that can open it is able to do. */
export async function attestSigner(
  caller: Caller,
  keyring: Keyring,
  { name, sealed }: { name: string; sealed: string | null },
  authTag: Tag,
): Promise<void> {
  const { secretKey } = openSecret(keyring, sealed)
  await importSigner(caller, { name, secretKey, authTag: JSON.stringify(authTag) })
}

function parseAuthTag(json: string, pubkey: string): Tag {
  const tag: Tag = z.array(z.string()).safeParse(parseJson(json)).data ?? []
  const message = 'must be ["auth", owner, conditions, signature], signed by the owner for this key'
  assertNoProblems(
    'The signer cannot be stored.',
    attestedOwner(tag, pubkey) ? [] : [{ field: 'authTag', message }],
  )
  return tag
}

/** Erases the secret keys and bars their public keys for good. */
export async function revokeSigners(
  tx: Transaction,
  caller: Caller,
  pubkeys: string[],
  reason: string,
): Promise<void> {
  const revoked = await tx.credential.updateManyAndReturn({
    where: { tenantId: caller.tenantId, pubkey: { in: pubkeys }, revokedAt: null },
    data: { sealed: null, revokedAt: new Date(), revision: { increment: 1 } },
  })
  for (const { provider, name, pubkey } of revoked) {
    await audit(tx, caller, {
      action: 'credential.revoke',
      target: `${provider}/${name}`,
      detail: { pubkey, reason },
    })
  }
}

/** For a key that has leaked: stops it in every mapping at once. */
export async function revokeSigner(
  caller: Caller,
  { name, reason }: z.output<typeof revokeSignerInput>,
): Promise<void> {
  authorise(caller, 'vault.manage')
  const { tenantId } = caller
  await caller.db.prisma.$transaction(async (tx) => {
    await lockTenant(tx, tenantId)
    const signer = await tx.credential.findFirst({ where: { tenantId, provider: SIGNER_PROVIDER, name } })
    await revokeSigners(tx, caller, [found(signer?.pubkey, 'signer')], reason)
  })
}

const openSecret = (keyring: Keyring, sealed: string | null): SignerSecret =>
  JSON.parse(openCredential(keyring, { provider: SIGNER_PROVIDER, sealed }))

export function openSigner(keyring: Keyring, sealed: string | null): Signer {
  const secret = openSecret(keyring, sealed)
  return createSigner(secret.secretKey, secret.authTag)
}

/** A tenant's Buzz settings appear only once this holds. */
export async function hasSigner({ db, tenantId }: Caller): Promise<boolean> {
  return (await db.prisma.credential.findFirst({ where: { tenantId, provider: SIGNER_PROVIDER } })) !== null
}
