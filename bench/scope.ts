import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Registers something to undo when the scope ends. The last registered goes first. */
export type Defer = (undo: () => unknown) => void

const openScopes = new Set<() => Promise<void>>()

export async function withScope<Result>(action: (defer: Defer) => Promise<Result>): Promise<Result> {
  const undos: (() => unknown)[] = []
  let closing: Promise<void> | undefined
  async function undoAll(): Promise<void> {
    for (let undo = undos.pop(); undo; undo = undos.pop())
      await Promise.resolve().then(undo).catch(console.error)
    openScopes.delete(close)
  }
  function close(): Promise<void> {
    closing ??= undoAll()
    return closing
  }
  openScopes.add(close)
  return action((undo) => undos.push(undo)).finally(close)
}

/** For Ctrl-C, which does not reach PostgreSQL. */
export async function closeEveryScope(): Promise<void> {
  for (const close of [...openScopes].reverse()) await close()
}

export function scratchFolder(defer: Defer): string {
  const folder = mkdtempSync(join(tmpdir(), 'waggle-bench-'))
  defer(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))
  return folder
}
