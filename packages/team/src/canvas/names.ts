import type { Transaction } from '@waggle/db'

/** A mapping's subject or a person's name can be an address too, and someone who has left has no name on record. */
const withoutDomain = (name: string): string => name.replace(/(?<=\S)@\S+/g, '')

/** Records name a person by e-mail address, which not everyone in a channel should learn. */
export async function publicNames(tx: Transaction, tenantId: string): Promise<(author: string) => string> {
  const users = await tx.user.findMany({ where: { tenantId }, select: { email: true, name: true } })
  const names = new Map(users.map(({ email, name }) => [email, name]))
  return (author) => withoutDomain(names.get(author.toLowerCase()) ?? author)
}
