import { fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import getPort from 'get-port'
import { expect, onTestFinished, vi } from 'vitest'
import { WAGGLE } from './command.ts'

/** Runs the built command to its end. */
export async function waggle(env, args, input = '') {
  const child = spawn(process.execPath, [WAGGLE, ...args], { env: { PATH: process.env.PATH, ...env } })
  child.stdin.end(input)
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ])
  return { stdout, stderr, status, json: () => JSON.parse(stdout) }
}

/** A real worker process, ready for work. */
export const spawnWorker = (env, roles = 'intake,runner,publisher') =>
  spawnReady(env, ['worker', '--role', roles])

/** The address of a real web process. */
export async function spawnWeb(env) {
  const port = await getPort()
  await spawnReady(env, ['web', '--port', String(port)])
  return `http://127.0.0.1:${port}`
}

async function spawnReady(env, args) {
  const child = fork(WAGGLE, args, {
    env: { PATH: process.env.PATH, ...env },
    execArgv: [],
  })
  const exited = once(child, 'exit')
  const kill = (signal = 'SIGKILL') => {
    child.kill(signal)
    return exited
  }
  onTestFinished(() => kill())
  await Promise.race([
    once(child, 'message'),
    exited.then(() => Promise.reject(new Error(`the ${args[0]} did not start`))),
  ])
  return { child, kill }
}

/** `waggle up` on a free port, once it is ready. `stop` returns its log. */
export async function runProduct(env, cleanUp = onTestFinished) {
  const port = await getPort()
  const child = spawn(process.execPath, [WAGGLE, 'up', '--port', String(port)], {
    env: { PATH: process.env.PATH, ...env },
  })
  const closed = once(child, 'close')
  let log = ''
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => {
      log += text
    })
  async function stop() {
    child.kill()
    await closed
    return log
  }
  cleanUp(stop)
  await vi.waitFor(() => expect(log).toContain('Waggle is running'), { timeout: 120_000 })
  return { url: `http://127.0.0.1:${port}`, stop }
}
