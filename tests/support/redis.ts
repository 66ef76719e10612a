import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { findProgram } from '../../scripts/programs.js'

export interface RedisProcess {
  url: string
  pid: number
  stop(signal?: NodeJS.Signals): Promise<void>
}

/** On loopback, saving nothing. It may not be listening yet. */
export async function spawnRedis(folder: string, port: number): Promise<RedisProcess> {
  const program = findProgram('redis')
  if (!program) throw new Error('Neither redis-server nor valkey-server is installed.')
  const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '']
  const server = spawn(program, args, { cwd: folder, stdio: 'ignore' })
  await once(server, 'spawn')
  return {
    url: `redis://127.0.0.1:${port}`,
    pid: server.pid as number,
    async stop(signal) {
      if (server.kill(signal)) await once(server, 'exit')
    },
  }
}
