import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { lstatSync } from 'node:fs'
import { chown, mkdir, mkdtemp, readdir, realpath, utimes, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { Readable, Writable } from 'node:stream'
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk/unstable'
import type { AgentCommand } from '../deployment/commands.ts'
import { AGENT_ENV, homeFiles } from './known-agents.ts'
import { type OsUser, otherUser } from './os-user.ts'

const MAX_STDERR_LENGTH = 8000

/**
 * Reads the agent's process group, and waits for its input to close. That happens when the agent is ended and also
 * when the runner exits or is killed, so one path cleans up after all. A shell's background jobs leave the group, so
 * on Linux the other user's processes are also told by the HOME that they inherited.
 */
const REAPER = `
trap '' HUP INT TERM
read -r group; read -r _
if [ -n "$group" ] && kill -s TERM -- "-$group"; then
  for _ in 1 2 3 4 5 6 7 8 9 10; do kill -s 0 -- "-$group" && sleep 0.1; done
  kill -s KILL -- "-$group"
fi
[ -z "$2" ] || find /proc -maxdepth 1 -name '[0-9]*' -user "$2" | while read -r process; do
  grep -qzxF "HOME=$1/home" "$process/environ" && kill -s KILL "\${process#/proc/}"
done
rm -rf -- "$1" || { chmod -R u+rwx "$1"; rm -rf -- "$1"; }
`

export interface AgentProcess {
  /** The working folder, with no symbolic link in its path. */
  folder: string
  stream: Stream
  exited: Promise<unknown>
  /** How it ended, and the last of what it wrote to stderr. */
  describe(): string
  /** So that one step's failure is not logged with what another step said. */
  forgetStderr(): void
  /** Whether anything in its working folder, HOME or TMPDIR has changed since it started. */
  hasWritten(): boolean
  /** Ends the whole process group and removes its folders. */
  end(): Promise<void>
}

export async function startAgentProcess(agent: AgentCommand): Promise<AgentProcess> {
  const user = agent.user ? await otherUser(agent.user) : undefined
  const root = await mkdtemp(join(await realpath(tmpdir()), 'waggle-agent-'))
  const reaper = spawn('/bin/sh', ['-c', REAPER, 'waggle-reaper', root, String(user?.uid ?? '')], {
    env: { PATH: process.env.PATH } as Partial<NodeJS.ProcessEnv> as NodeJS.ProcessEnv,
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  })
  await once(reaper, 'spawn')
  // Should someone have killed the reaper, the write to it must not bring down the runner.
  reaper.stdin.on('error', () => {})
  const reaped = once(reaper, 'exit')
  const reap = async (): Promise<void> => {
    reaper.stdin.end()
    await reaped
  }

  try {
    const folders = { PWD: join(root, 'work'), HOME: join(root, 'home'), TMPDIR: join(root, 'tmp') }
    const furnished = await furnish(root, folders, agent, user)
    const child = spawn(agent.command, agent.args, {
      cwd: folders.PWD,
      env: { ...AGENT_ENV, ...agent.env, ...folders } as Partial<NodeJS.ProcessEnv> as NodeJS.ProcessEnv,
      detached: true,
      ...user,
    })
    if (child.pid) reaper.stdin.write(`${child.pid}\n`)
    await once(child, 'spawn')

    let stderr = ''
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr += text
      // Cut at a space, so that no secret is left as a tail that redaction would not know.
      if (stderr.length > MAX_STDERR_LENGTH) stderr = stderr.slice(-MAX_STDERR_LENGTH).replace(/^\S*/, '')
    })
    return {
      folder: folders.PWD,
      stream: ndJsonStream(
        Writable.toWeb(child.stdin),
        Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>,
      ),
      exited: once(child, 'exit'),
      describe: () => `The agent ended with ${child.signalCode ?? `status ${child.exitCode}`}.\n${stderr}`,
      forgetStderr() {
        stderr = ''
      },
      hasWritten: () => furnished.some(hasChanged),
      async end() {
        await reap()
        for (const pipe of child.stdio) pipe?.destroy()
      },
    }
  } catch (error) {
    await reap()
    throw error
  }
}

function hasChanged(path: string): boolean {
  try {
    return lstatSync(path).mtimeMs !== 0
  } catch {
    return true
  }
}

/** Returns every path that it made, each dated 1970, so that any later write shows whatever the clock's grain. */
async function furnish(
  root: string,
  folders: Record<'PWD' | 'HOME' | 'TMPDIR', string>,
  { allow }: AgentCommand,
  user?: OsUser,
): Promise<string[]> {
  for (const folder of Object.values(folders)) await mkdir(folder)
  for (const [path, text] of Object.entries(homeFiles(allow))) {
    await mkdir(dirname(join(folders.HOME, path)), { recursive: true })
    await writeFile(join(folders.HOME, path), text)
  }
  const paths = (await readdir(root, { recursive: true })).map((path) => join(root, path))
  for (const path of paths) await utimes(path, 0, 0)
  // The root goes last: until then, the other user's processes cannot swap anything in it for a link.
  if (user) for (const path of [...paths, root]) await chown(path, user.uid, user.gid)
  return paths
}
