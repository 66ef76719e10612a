// Runs compose.yaml's services as plain processes, with their own commands, environments and mounts.
import { execSync, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, readFileSync, rmdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import getPort from 'get-port'
import { inject, onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { findProgram } from '../../scripts/programs.js'
import { WAGGLE } from '../support/command.ts'
import { scratchFolder } from '../support/folders.ts'
import { runSql, withDatabaseName } from '../support/sql.ts'

const read = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8')
export const { services: SERVICES } = parse(read('compose.yaml'), { merge: true })
const DOCKERFILE = read('Dockerfile')
const IMAGE_ENV = /^ENV (.*)$/m.exec(DOCKERFILE)[1]
const MAKE_FOLDERS = /^RUN (mkdir .*)$/m.exec(DOCKERFILE)[1]

/** `given` stands for the .env file. PostgreSQL is the test server, and each container's ports are free ones on loopback. */
export async function compose(given, waggleCommand = WAGGLE) {
  const folder = scratchFolder()
  const secret = () => randomBytes(24).toString('hex')
  const dotEnv = {
    POSTGRES_PASSWORD: secret(),
    REDIS_PASSWORD: secret(),
    NEXTAUTH_SECRET: secret(),
    ...given,
  }
  const { postgresUrl } = inject('servers')
  const database = `c${secret()}`
  await runSql(postgresUrl, `CREATE DATABASE ${database}`)
  const redisPort = await getPort()

  const resolve = (value) =>
    value
      .replaceAll(/\$\{(\w+):([-?])(.*?)\}/g, (_, name, kind, fallback) => {
        if (kind === '?' && !dotEnv[name]) throw new Error(`${name} is required`)
        return dotEnv[name] ?? fallback
      })
      .replace(/^postgresql:.*@postgres:5432\/waggle$/, withDatabaseName(postgresUrl, database))
      .replace('@redis:6379', `@127.0.0.1:${redisPort}`)

  function run(program, args, env) {
    const child = spawn(program, args, { cwd: folder, env: { PATH: process.env.PATH, ...env } })
    const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
      ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
    )
    onTestFinished(() => child.kill('SIGKILL') && ended)
    return { ended, terminate: () => child.kill() && ended }
  }

  function mount(name) {
    const root = join(folder, name)
    mkdirSync(root)
    execSync(MAKE_FOLDERS, { cwd: root })
    for (const [volume, target] of SERVICES[name].volumes.map((entry) => entry.split(':'))) {
      const [source, place] = [join(folder, 'volumes', volume), target.replace('/waggle', root)]
      mkdirSync(source, { recursive: true })
      rmdirSync(place)
      symlinkSync(source, place)
    }
    return root
  }

  // Without Redis the workers go on all the same, a little later.
  if (findProgram('redis')) {
    const args = SERVICES.redis.command
      .slice(1)
      .map((word) => (word === '6379' ? `${redisPort}` : resolve(word)))
    run(findProgram('redis'), [...args, '--bind', '127.0.0.1'])
  }

  return async function start(name, extraEnv = {}) {
    const { command, environment } = SERVICES[name]
    const root = mount(name)
    const ports = { 4100: await getPort(), 4101: await getPort() }
    const env = {
      ...Object.fromEntries(IMAGE_ENV.split(' ').map((pair) => pair.replace('/waggle', root).split('='))),
      ...Object.fromEntries(Object.entries(environment).map(([key, value]) => [key, resolve(value)])),
      WAGGLE_HOST: '127.0.0.1',
      ...extraEnv,
    }
    return {
      ...run(process.execPath, [waggleCommand, ...command.map((word) => String(ports[word] ?? word))], env),
      env,
      port: ports[4100],
      probe: (path) =>
        fetch(`http://127.0.0.1:${ports[4101]}${path}`).then(
          ({ status }) => status,
          () => null,
        ),
    }
  }
}
