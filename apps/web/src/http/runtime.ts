import { sessionSecret } from '@waggle/access'
import { createLog } from '@waggle/core/log'
import { readSettings } from '@waggle/core/settings'
import { connect } from '@waggle/db'
import type { ApiContext } from '../server/trpc.ts'
import { type CountCall, callCounter } from './rates.ts'

export interface Runtime extends Omit<ApiContext, 'caller'> {
  cookieSecret: string
  countCall: CountCall
}

// Next gives routes and pages their own copies of a module, so what is shared by the process lives here.
const shared = globalThis as { waggleRuntime?: Runtime }

function start(): Runtime {
  const settings = readSettings()
  if (!settings.DATABASE_URL) throw new Error('Start the dashboard with `waggle web` or `waggle up`.')
  return {
    settings,
    db: connect(settings.DATABASE_URL),
    log: createLog(settings, 'web'),
    cookieSecret: sessionSecret(settings),
    countCall: callCounter(settings),
  }
}

export function runtime(): Runtime {
  shared.waggleRuntime ??= start()
  return shared.waggleRuntime
}
