import { Refusal } from '@waggle/core/errors'
import { sha256Hex } from '@waggle/core/ids'
import type { Database, User } from '@waggle/db'
import pLimit from 'p-limit'
import { RateLimiterPostgres } from 'rate-limiter-flexible'
import { passwordMatches } from './passwords.ts'

const WINDOW_MINUTES = 15
/** Wrong guesses in that time: by one sender at one account, by one sender at all, and by all at one account. */
const MAX_GUESSES = { pair: 10, sender: 50, account: 100 }
const FAMILIAR_SECONDS = 90 * 86_400
const MAX_WAITING_CHECKS = 32

/** The sender of a password that was typed on the host. */
export const ON_HOST = 'host'

type Account = Pick<User, 'id' | 'passwordHash'>
type Outcome = 'right' | 'wrong' | 'locked'

export interface Guess {
  email: string
  password: string
  /** Where it came from, such as a network address. */
  sender: string
  /** Set when the sender has shown a session or a key of the account. */
  isTrusted?: boolean
}

/** Strangers share one of Node's four threads for hashing, so a flood of them stalls nobody else. */
const strangers = pLimit(1)

const countersOn = (db: Database): RateLimiterPostgres =>
  new RateLimiterPostgres({
    storeClient: db.pool,
    storeType: 'pool',
    tableName: 'Throttle',
    tableCreated: true,
    clearExpiredByTimeout: false,
    keyPrefix: 'password',
    points: MAX_GUESSES.pair,
    duration: WINDOW_MINUTES * 60,
  })

/**
 * A sender that has signed in to the account before is held only to its own count, so nobody else's guesses can lock
 * it out. Each count is raised before the check, so that guesses made at once cannot outrun it.
 */
async function tryAccount(db: Database, guess: Guess, { id, passwordHash }: Account): Promise<Outcome> {
  const counters = countersOn(db)
  const sender = sha256Hex(guess.sender).slice(0, 32)
  const keys = { sender: `from/${sender}`, pair: `${id}/${sender}`, account: `${id}/all` }
  const familiarKey = `familiar/${id}/${sender}`
  const isFamiliar = guess.isTrusted || guess.sender === ON_HOST || (await counters.get(familiarKey)) !== null
  for (const count of isFamiliar ? (['pair'] as const) : (['sender', 'pair', 'account'] as const))
    if ((await counters.penalty(keys[count])).consumedPoints > MAX_GUESSES[count]) return 'locked'

  const check = (): Promise<boolean> => passwordMatches(guess.password, passwordHash)
  if (!isFamiliar && strangers.pendingCount >= MAX_WAITING_CHECKS) {
    // Nothing was guessed. The sender's own count stands, so that a flood still wears itself out.
    await Promise.all([counters.reward(keys.pair), counters.reward(keys.account)])
    throw new Refusal('unavailable', 'Too many people are signing in. Try again in a minute.')
  }
  if (!(await (isFamiliar ? check() : strangers(check)))) return 'wrong'

  await counters.delete(keys.pair)
  await counters.set(familiarKey, 0, FAMILIAR_SECONDS)
  if (!isFamiliar) await counters.reward(keys.sender)
  return 'right'
}

/**
 * The accounts of an address that the password opens. Guesses are counted for each account, so signing in to one
 * tenant buys none in another. An address with no account is counted and refused in just the same way.
 */
export async function accountsOpenedBy<Found extends Account>(
  db: Database,
  guess: Guess,
  accounts: Found[],
): Promise<Found[]> {
  await db.prisma.throttle.deleteMany({ where: { expire: { lt: Date.now() } } })
  const tried: Account[] =
    accounts.length > 0 ? accounts : [{ id: sha256Hex(guess.email), passwordHash: null }]
  const outcomes = await Promise.all(tried.map((account) => tryAccount(db, guess, account)))
  if (outcomes.every((outcome) => outcome === 'locked')) {
    throw new Refusal('too_many', `Too many wrong passwords. Try again in ${WINDOW_MINUTES} minutes.`)
  }
  return accounts.filter((_, index) => outcomes[index] === 'right')
}

export async function forgetGuesses(db: Database, userId: string): Promise<void> {
  await db.prisma.throttle.deleteMany({ where: { key: { startsWith: `password:${userId}/` } } })
}
