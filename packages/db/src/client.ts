import { Refusal } from '@waggle/core/errors'
import pg from 'pg'

export function clientConfig(connectionString: string, options: string): pg.ClientConfig {
  // pg lets a URL's own `options` replace ours, so the two are joined.
  const url = new URL(connectionString)
  const given = url.searchParams.get('options')
  if (given !== null) url.searchParams.delete('options')
  return {
    connectionString: url.href,
    options: [given, options].filter(Boolean).join(' '),
    connectionTimeoutMillis: 15_000,
    keepAlive: true,
    // Otherwise the system's delay applies, which on Linux is two hours.
    keepAliveInitialDelayMillis: 10_000,
  }
}

/** One long transaction on a connection of its own. It commits only if `work` resolves. */
export async function inTransaction<Result>(
  connectionString: string,
  mode: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  // The server's keep-alive frees our locks should this host vanish. Dates are copied as text, so their style is fixed.
  const options =
    '-c timezone=UTC -c datestyle=ISO -c statement_timeout=0 -c idle_in_transaction_session_timeout=0 -c tcp_keepalives_idle=10 -c tcp_keepalives_interval=5'
  const client = new pg.Client(clientConfig(connectionString, options))
  client.on('error', () => {})
  await client.connect().catch((error: Error & { code?: string }) => {
    throw new Refusal('unavailable', `The database cannot be reached: ${error.message || error.code}.`)
  })
  try {
    await client.query(`BEGIN ${mode}`)
    const result = await work(client)
    await client.query('COMMIT')
    return result
  } finally {
    await client.end()
  }
}
