import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { readSettings } from '@waggle/core/settings'
import { connect } from '@waggle/db'
import { openPostgres } from '@waggle/db/local'
import { startTestRelay } from '@waggle/test-relay'
import getPort from 'get-port'
import { OAuth2Server } from 'oauth2-mock-server'
import { WAGGLE } from '../../support/command.ts'

/** The built product under `waggle up`, with a stand-in relay and an OpenID provider on loopback. */
export async function startProduct() {
  const folder = mkdtempSync(join(tmpdir(), 'waggle-browser-'))
  const postgres = await openPostgres(readSettings({ ...process.env, WAGGLE_DATA: folder, DATABASE_URL: '' }))
  const relay = await startTestRelay()
  const provider = new OAuth2Server()
  await provider.issuer.keys.generate('RS256')
  await provider.start(0, '127.0.0.1')
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`

  const env = {
    PATH: process.env.PATH,
    WAGGLE_DATA: folder,
    DATABASE_URL: postgres.url,
    WAGGLE_ALLOW_HOSTS: '127.0.0.1',
    WAGGLE_LOG_LEVEL: process.env.WAGGLE_LOG_LEVEL ?? 'silent',
    WAGGLE_OIDC_ISSUER: provider.issuer.url,
    WAGGLE_OIDC_CLIENT_ID: 'waggle',
    WAGGLE_OIDC_CLIENT_SECRET: 'a-test-client-secret',
  }
  const child = spawn(process.execPath, [WAGGLE, 'up', '--json', '--port', String(await getPort())], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  const db = connect(postgres.url, 4)

  async function stop() {
    child.kill()
    await exited
    await Promise.all([db.close(), relay.close(), provider.stop()])
    await postgres.close()
    rmSync(folder, { recursive: true })
  }

  const [announcement] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(() => ['{}']),
  ])
  const { dashboard, setUp, error } = JSON.parse(announcement)
  if (!dashboard) {
    await stop()
    throw new Error(`waggle up ended before it was ready. ${error ?? ''}`)
  }
  return { url: dashboard, setUp, env, settings: readSettings(env), db, relay, provider, stop }
}
