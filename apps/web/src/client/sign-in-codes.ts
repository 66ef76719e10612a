/** Followed by the names of the tenants that the credentials opened. */
export const CHOOSE_TENANT = 'choose_tenant:'

const EXPLANATIONS = new Map([
  ['unauthenticated', 'Wrong e-mail address or password.'],
  ['too_many', 'Too many wrong passwords. Wait 15 minutes, or ask an administrator for a reset link.'],
  [
    'unavailable',
    'Waggle cannot check passwords just now: it is busy, or its database is away. Try again in a minute.',
  ],
  ['forbidden', 'Your provider confirmed no e-mail address that has an account or an invitation here.'],
])

/** The code can come from the address bar, so it picks a sentence and is never shown itself. */
export const explainSignInCode = (code: string): string =>
  EXPLANATIONS.get(code) ??
  'Signing in did not work. Try again; if it keeps failing, the log on the host says why.'

export const tenantsIn = (code: string): string[] =>
  code.startsWith(CHOOSE_TENANT) ? code.slice(CHOOSE_TENANT.length).split(',') : []
