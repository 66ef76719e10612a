import { type ChildProcess, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '@waggle/core/errors'
import getPort, { portNumbers } from 'get-port'
import pg from 'pg'
import { findBinaries, SERVER_USER } from './binaries.ts'

const POLL_MS = 15
/** Two segments of the write-ahead log. */
const LOW_SPACE_BYTES = 32 * 2 ** 20
const STILL_STARTING = '57P03'
/** No room, no free connection, a failed write, or a fault that has no code. */
const OUT_OF_RESOURCES = /^(53|58|XX)/
const SERVER_SETTINGS = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  // By default the log would repeat a failed statement and its row.
  log_min_error_statement: 'panic',
  log_error_verbosity: 'terse',
  log_checkpoints: 'off',
  max_connections: 200,
  autovacuum_naptime: '10s',
}

/** `initdb` looks its user up, and containers often run under an id that /etc/passwd does not list. */
function assertUserHasName(): void {
  try {
    userInfo()
  } catch {
    throw new Refusal(
      'unavailable',
      `PostgreSQL cannot create a database as user id ${process.getuid?.()}, which has no entry in /etc/passwd. Add one, run as a named user, or set DATABASE_URL.`,
    )
  }
}

/** A PostgreSQL data folder that Waggle owns, and the server on it. Callers hold the folder's lock. */
export class Cluster {
  /**
   * Once a connection has been made, the address has been handed out and a restart must keep it. So must a second try
   * at starting, to which `getPort` would give another port, and so strand the processes that hold the first.
   */
  #isPortFixed = false

  constructor(
    private readonly folder: string,
    private readonly configuredBinaries: string | undefined,
  ) {}

  get url(): string {
    return `postgresql://waggle:${this.#read('password')}@127.0.0.1:${this.#read('port')}/postgres`
  }

  /** Connects to the server, creating and starting it if need be. One that an earlier process left is adopted. */
  async connect(applicationName: string): Promise<pg.Client> {
    if (!this.#read('data/PG_VERSION')) await this.#create()
    let server: ChildProcess | undefined
    for (const giveUpAt = Date.now() + 120_000; Date.now() < giveUpAt; await sleep(POLL_MS)) {
      const attempt = this.#serverPid() ? await this.#tryConnect(applicationName) : 'absent'
      if (attempt instanceof pg.Client) {
        this.#isPortFixed = true
        return attempt
      }
      if (attempt === 'starting') continue
      server ??= await this.#start()
      if (server.exitCode === null) continue
      // After a crash, the old server's children take a moment to notice and let go.
      if (!/shared memory block|lock file .* already exists/.test(this.#logTail(3))) break
      server = await sleep(250, undefined)
    }
    throw this.#failure('did not start')
  }

  async stop(): Promise<void> {
    const pid = this.#serverPid()
    if (pid) process.kill(pid, 'SIGINT')
    while (this.#serverPid()) await sleep(POLL_MS)
  }

  async #tryConnect(applicationName: string): Promise<pg.Client | 'starting' | 'absent'> {
    const client = new pg.Client({
      connectionString: this.url,
      application_name: applicationName,
      connectionTimeoutMillis: 10_000,
    })
    client.on('error', () => {})
    return client.connect().then(
      () => client,
      ({ code = '' }: pg.DatabaseError) => {
        if (OUT_OF_RESOURCES.test(code)) throw this.#failure('is running, but takes no connection')
        return code === STILL_STARTING ? 'starting' : 'absent'
      },
    )
  }

  async #create(): Promise<void> {
    assertUserHasName()
    const binaries = findBinaries(this.configuredBinaries, null)
    // Built aside and renamed, so that an interrupted first start leaves nothing half made.
    fs.rmSync(this.#path('new'), { recursive: true, force: true })
    fs.writeFileSync(this.#path('password'), randomBytes(24).toString('hex'), { mode: 0o600 })
    const initdb = this.#spawn(join(binaries, 'initdb'), (folder) => [
      `--pgdata=${join(folder, 'new')}`,
      `--pwfile=${join(folder, 'password')}`,
      '--username=waggle',
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
    ])
    const [exitCode] = await once(initdb, 'exit')
    if (exitCode !== 0) throw this.#failure('could not create its data folder')
    fs.renameSync(this.#path('new'), this.#path('data'))
  }

  async #start(): Promise<ChildProcess> {
    const binaries = findBinaries(this.configuredBinaries, Number(this.#read('data/PG_VERSION')))
    // The same port as before if it is free. Otherwise one below the range that outgoing connections draw from.
    const first = Number(this.#read('port')) || 20_000 + Math.floor(Math.random() * 10_000)
    const port = this.#isPortFixed
      ? first
      : await getPort({ host: '127.0.0.1', port: portNumbers(first, first + 500) })
    // On a full disk, writing the same port again would leave the file empty.
    if (this.#read('port') !== String(port)) fs.writeFileSync(this.#path('port'), String(port))
    this.#isPortFixed = true
    const options = Object.entries({ ...SERVER_SETTINGS, port }).map(([name, value]) => `--${name}=${value}`)
    const server = this.#spawn(join(binaries, 'postgres'), (folder) => [
      '-D',
      join(folder, 'data'),
      ...options,
    ])
    server.unref()
    return server
  }

  #spawn(program: string, args: (folder: string) => string[]): ChildProcess {
    const log = fs.openSync(this.#path('server.log'), 'a', 0o600)
    const folder = fs.openSync(this.folder, 'r')
    if (SERVER_USER) {
      for (const name of ['', 'password']) fs.chownSync(this.#path(name), SERVER_USER.uid, SERVER_USER.gid)
      this.#reclaimCopiedData(SERVER_USER.uid, SERVER_USER.gid)
    }
    // `nobody` cannot pass through a closed parent such as /root, but can follow a descriptor that it inherits.
    const reachable = SERVER_USER && process.platform === 'linux' ? '/proc/self/fd/3' : this.folder
    const child = spawn(program, args(reachable), {
      ...SERVER_USER,
      cwd: '/',
      env: { PATH: process.env.PATH, LC_ALL: 'C' } as Partial<NodeJS.ProcessEnv> as NodeJS.ProcessEnv,
      // Its own process group, so that Ctrl-C reaches it only after the workers have finished with it.
      detached: true,
      stdio: ['ignore', log, log, folder],
    })
    fs.closeSync(log)
    fs.closeSync(folder)
    return child
  }

  /** A data folder that root has copied belongs to root, and PostgreSQL would refuse it. */
  #reclaimCopiedData(uid: number, gid: number): void {
    const data = this.#path('data')
    if ((fs.statSync(data, { throwIfNoEntry: false })?.uid ?? uid) === uid) return
    for (const entry of [...fs.readdirSync(data, { recursive: true, encoding: 'utf8' }), '']) {
      fs.lchownSync(join(data, entry), uid, gid)
    }
  }

  #serverPid(): number | null {
    const pid = Number.parseInt(this.#read('data/postmaster.pid'), 10)
    try {
      return pid > 0 && process.kill(pid, 0) ? pid : null
    } catch {
      return null
    }
  }

  #failure(what: string): Refusal {
    // Its log is on the same disk, and so may not say.
    const { bavail, bsize } = fs.statfsSync(this.folder)
    const hint = bavail * bsize < LOW_SPACE_BYTES ? ' Its disk is full, or nearly: free some space.' : ''
    return new Refusal(
      'unavailable',
      `PostgreSQL ${what}.${hint} The end of ${this.#path('server.log')}:\n${this.#logTail(6)}`,
    )
  }

  #logTail(lines: number): string {
    return this.#read('server.log').split('\n').slice(-lines).join('\n')
  }

  #read(name: string): string {
    try {
      return fs.readFileSync(this.#path(name), 'utf8').trim()
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return ''
      throw error
    }
  }

  #path(name: string): string {
    return join(this.folder, name)
  }
}
