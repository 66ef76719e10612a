import { join } from 'node:path'
import { type Caller, ensureUser } from '@waggle/access'
import { createLog } from '@waggle/core/log'
import { readSettings } from '@waggle/core/settings'
import type { TestRelay } from '@waggle/test-relay'
import { listModels, removeModel } from '@waggle/workflow'
import getPort from 'get-port'
import { assertPortFree } from '../launch/ports.ts'
import { runEverything } from '../launch/up.ts'
import { type Cast, claimFolder, loadCast, saveCast } from './cast.ts'
import { startCommunity } from './community.ts'
import { connectFrontDesk, followCommunity } from './connect.ts'
import { playEngagement, SCRIPTED_MODEL } from './engagement/play.ts'
import { playFrontDesk } from './front-desk.ts'
import { startServices } from './services.ts'
import { openSessions } from './sessions.ts'

const EMAIL = 'admin@demo.example'

export interface DemoAddresses {
  dashboard: string
  chat: string
  email: string
  password: string
  data: string
}

export async function runDemo(port: number, announce: (addresses: DemoAddresses) => void): Promise<void> {
  const base = readSettings()
  await assertPortFree(base.WAGGLE_HOST, port)
  const data = join(base.WAGGLE_DATA, 'demo')
  await claimFolder(data)
  const before = loadCast(data)
  const loopback = { host: '127.0.0.1', exclude: [port] }
  const relayPort = await getPort({ ...loopback, port: [before.relayPort ?? port + 1, port + 1] })
  const servicesPort = await getPort({ ...loopback, port: [before.servicesPort ?? port + 2, port + 2] })
  const cast = { ...before, relayPort, servicesPort }
  saveCast(data, cast)

  const relay = await startCommunity(data, cast)
  const services = await startServices(servicesPort)
  // Nothing fictional may reach a deployment's own database, queue or keys.
  const env = {
    ...{ DATABASE_URL: '', REDIS_URL: '', WAGGLE_KEYS: '', WAGGLE_DATA: data },
    WAGGLE_ALLOW_HOSTS: [...base.WAGGLE_ALLOW_HOSTS, relay.host, services.host].join(','),
    WAGGLE_LOG_LEVEL: process.env.WAGGLE_LOG_LEVEL || 'warn',
  }
  try {
    await runEverything({
      port,
      env,
      settings: readSettings({ ...process.env, ...env }),
      async prepare(host) {
        const { password } = cast
        await ensureUser(host, { email: EMAIL, name: 'Demo administrator', role: 'admin', password })
        await followCommunity(host, relay, before.relayPort)
        await connectFrontDesk(host, relay, services.host, cast)
        return async (dashboard, stopped) => {
          announce({ dashboard, chat: `http://${relay.host}`, email: EMAIL, password, data })
          if (cast.hasPlayed || !(await playOnce(host, relay, services.host, cast, stopped))) return
          saveCast(data, { ...cast, hasPlayed: true })
        }
      },
    })
  } finally {
    services.close()
    await relay.close()
  }
}

/** Returns whether it reached the end. The scripted model is then removed, so that nobody takes it for a real one. */
async function playOnce(
  host: Caller,
  relay: TestRelay,
  servicesHost: string,
  cast: Cast,
  signal: AbortSignal,
): Promise<boolean> {
  const sessions = openSessions(relay, cast)
  const advisers = (['jonas', 'priya'] as const).map((subject) => ({
    subject,
    pubkey: sessions[subject].signer.pubkey,
  }))
  const admit = (pubkeys: string[]): void => {
    for (const pubkey of pubkeys) relay.admit(pubkey)
  }
  try {
    await Promise.all([
      playFrontDesk(host, sessions, cast.channelId, signal),
      playEngagement({ host, relay: relay.url, servicesHost, lead: sessions.mira, advisers, admit, signal }),
    ])
    const isStillScripted = (await listModels(host)).some(
      ({ name, modelId }) => name === 'default' && modelId === SCRIPTED_MODEL,
    )
    if (isStillScripted) await removeModel(host, { name: 'default' })
    return true
  } catch (error) {
    if (!signal.aborted)
      createLog(host.settings, 'demo').failure('the fictional story could not be played', error)
    return false
  } finally {
    for (const session of Object.values(sessions)) session.close()
  }
}
