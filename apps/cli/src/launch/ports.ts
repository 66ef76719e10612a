import { Refusal } from '@waggle/core/errors'
import getPort from 'get-port'

/** Works once for a port: the library then counts it as taken. */
export async function assertPortFree(host: string, port: number, flag = '--port'): Promise<void> {
  const offered = await getPort({ host, port }).catch(() => {
    throw new Refusal('invalid', 'WAGGLE_HOST is not an address of this machine.')
  })
  if (offered === port) return
  throw new Refusal(
    'conflict',
    `Port ${port} is in use, perhaps by another Waggle. Choose another with ${flag}.`,
  )
}
