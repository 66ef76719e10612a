import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Caller, callerOfPassword, createApiKey } from '@waggle/access'
import getPort from 'get-port'
import { connectTo } from '../../apps/cli/src/client/remote.ts'
import { createFirstAccount } from '../../apps/cli/src/identity.ts'
import { WAGGLE } from '../../tests/support/command.ts'
import { deploy } from '../deployment.ts'
import { startProgram } from '../programs.ts'
import { type Defer, scratchFolder } from '../scope.ts'

export const EMAIL = 'admin@example.test'

export interface Product {
  host: Caller
  folder: string
  url: string
  /** An administrator's API key, a client that uses it, and the same person's session. */
  key: string
  api: ReturnType<typeof connectTo>
  cookie: string
  metricsToken: string
}

/** `waggle up` on a new data folder. `prepare` runs before it starts. */
export async function startProduct(
  defer: Defer,
  prepare?: (host: Caller) => Promise<void>,
): Promise<Product> {
  const folder = scratchFolder(defer)
  const { host, env } = await deploy(defer, folder, 'PostgreSQL')
  const [password, metricsToken] = [newSecret(), newSecret()]
  await createFirstAccount(host, EMAIL, password)
  await prepare?.(host)

  const port = await getPort()
  const url = `http://127.0.0.1:${port}`
  const up = await startProgram({
    command: process.execPath,
    args: [WAGGLE, 'up', '--port', `${port}`],
    env: { ...env, DATABASE_URL: '', WAGGLE_METRICS_TOKEN: metricsToken },
    folder,
  })
  defer(up.stop)
  while (!(await fetch(`${url}/healthz`).catch(() => null))?.ok) await sleep(250).then(up.assertRunning)

  const { token: key } = await createApiKey(await callerOfPassword(host, EMAIL, password), { name: 'bench' })
  const cookie = await signIn(url, EMAIL, password)
  return { host, folder, url, key, api: connectTo(url, key), cookie, metricsToken }
}

const newSecret = (): string => randomBytes(24).toString('hex')

async function signIn(url: string, email: string, password: string): Promise<string> {
  const cookiesOf = ({ headers }: Response): string =>
    headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ')
  const form = await fetch(`${url}/api/auth/csrf`)
  const { csrfToken } = (await form.json()) as { csrfToken: string }
  return cookiesOf(
    await fetch(`${url}/api/auth/callback/credentials`, {
      method: 'POST',
      headers: { cookie: cookiesOf(form) },
      body: new URLSearchParams({ csrfToken, email, password }),
      redirect: 'manual',
    }),
  )
}
