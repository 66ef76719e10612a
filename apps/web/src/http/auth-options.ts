import { endSession, SESSION_SECONDS, type SignIn, signInWithOidc, signInWithPassword } from '@waggle/access'
import { isRefusal } from '@waggle/core/errors'
import { guardedAgent, guardedNetwork } from '@waggle/core/network'
import { cookies } from 'next/headers'
import type { NextAuthOptions } from 'next-auth'
import Credentials from 'next-auth/providers/credentials'
import type { Provider } from 'next-auth/providers/index'
import { TENANT_COOKIE } from '../client/cookies.ts'
import { CHOOSE_TENANT } from '../client/sign-in-codes.ts'
import { runtime } from './runtime.ts'
import { senderOf } from './sender.ts'
import { isHttps, sessionCookieName } from './session.ts'

/** next-auth hands the browser the message of whatever is thrown, so only a code is. */
async function sessionOf(attempt: Promise<SignIn>): Promise<string> {
  const outcome = await attempt.catch((error: unknown) => {
    if (!isRefusal(error)) runtime().log.failure('a sign-in failed', error)
    throw new Error(isRefusal(error) ? error.code : 'unavailable')
  })
  if ('tenants' in outcome) throw new Error(CHOOSE_TENANT + outcome.tenants.join())
  return outcome.session
}

function oidcProviders(): Provider[] {
  const { WAGGLE_OIDC_ISSUER, WAGGLE_OIDC_CLIENT_ID, WAGGLE_OIDC_CLIENT_SECRET, WAGGLE_OIDC_NAME } =
    runtime().settings
  if (!WAGGLE_OIDC_ISSUER) return []
  // The operator chose the issuer, but not the further addresses that its discovery document names.
  const issuer = new URL(WAGGLE_OIDC_ISSUER)
  const network = guardedNetwork([...runtime().settings.WAGGLE_ALLOW_HOSTS, issuer.hostname])
  const provider: Provider = {
    id: 'oidc',
    type: 'oauth',
    name: WAGGLE_OIDC_NAME,
    wellKnown: `${WAGGLE_OIDC_ISSUER.replace(/\/$/, '')}/.well-known/openid-configuration`,
    clientId: WAGGLE_OIDC_CLIENT_ID,
    clientSecret: WAGGLE_OIDC_CLIENT_SECRET,
    authorization: { params: { scope: 'openid email profile' } },
    checks: ['pkce', 'state', 'nonce'],
    idToken: true,
    httpOptions: { agent: guardedAgent(network, issuer.protocol) },
    userinfo: {
      // A provider may keep the address out of the ID token (OpenID Connect Core, 5.4).
      async request({ client, tokens }) {
        const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>
        const claims = tokenSet.claims()
        return 'email_verified' in claims ? claims : { ...(await client.userinfo(tokenSet)), iss: claims.iss }
      },
    },
    profile: ({ sub }) => ({ id: sub }),
  }
  return [provider]
}

export function authOptions({ headers }: Request): NextAuthOptions {
  const { db, log, cookieSecret, settings } = runtime()
  const sender = senderOf(headers, settings.WAGGLE_TRUSTED_PROXIES)
  return {
    secret: cookieSecret,
    session: { strategy: 'jwt', maxAge: SESSION_SECONDS },
    cookies: {
      sessionToken: {
        name: sessionCookieName(),
        options: { httpOnly: true, sameSite: 'lax', path: '/', secure: isHttps() },
      },
    },
    pages: { signIn: '/signin', error: '/signin', signOut: '/' },
    providers: [
      Credentials({
        credentials: {},
        authorize: async (credentials) => ({
          id: await sessionOf(signInWithPassword(db, credentials, sender)),
        }),
      }),
      ...oidcProviders(),
    ],
    callbacks: {
      // For both providers the user's id ends up being the session's token, which is all that the cookie keeps.
      async signIn({ user, account, profile }) {
        if (account?.type !== 'oauth') return true
        const tenant = (await cookies()).get(TENANT_COOKIE)?.value
        try {
          user.id = await sessionOf(signInWithOidc(db, profile, tenant))
          return true
        } catch (error) {
          return `/signin?error=${encodeURIComponent((error as Error).message)}`
        }
      },
      jwt: ({ token }) => ({ sub: token.sub }),
    },
    events: { signOut: ({ token }) => endSession(db, token.sub ?? '') },
    logger: { error: (code, cause) => log.failure('sign-in reported an error', cause, { code }) },
  }
}
