import { readdirSync, readFileSync } from 'node:fs'
import { groupBy } from '@waggle/core/collections'
import { sum } from './statistics.ts'

/** Process ids by the name to report them under. Each counts with all its descendants. */
export type Processes = Record<string, number>

interface Usage {
  pid: number
  parent: number
  cpuMs: number
  residentMb: number
}

/** Linux's USER_HZ is 100. */
const MS_PER_TICK = 10

function readUsage(pid: number): Usage[] {
  try {
    // The fields after the program's name, which may hold spaces: see proc_pid_stat(5).
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ')
      .map(Number)
    const residentKb = /^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0
    // User and system time, its own and that of the children that it has collected.
    const cpuMs = sum(fields.slice(11, 15)) * MS_PER_TICK
    return [{ pid, parent: Number(fields[1]), cpuMs, residentMb: Number(residentKb) / 1024 }]
  } catch {
    // It ended after it was listed.
    return []
  }
}

function totals(processes: Processes, figure: 'cpuMs' | 'residentMb'): Record<string, number> {
  const all = readdirSync('/proc').map(Number).filter(Boolean).flatMap(readUsage)
  const childrenOf = groupBy(all, ({ parent }) => parent)
  const withDescendants = (usage: Usage): number =>
    usage[figure] + sum((childrenOf.get(usage.pid) ?? []).map(withDescendants))
  const totalOf = (root: number): number => sum(all.filter(({ pid }) => pid === root).map(withDescendants))
  return Object.fromEntries(Object.entries(processes).map(([name, pid]) => [name, totalOf(pid)]))
}

export const residentMb = (processes: Processes): number =>
  sum(Object.values(totals(processes, 'residentMb')))

export function ownCpuMs(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

/** Returns the function that gives each one's processor time from now on, in milliseconds, divided by a count. */
export function meterCpu(processes: Processes): (count: number) => Record<string, number> {
  const read = (): Record<string, number> => ({
    ...totals(processes, 'cpuMs'),
    'relay and model': ownCpuMs(),
  })
  const before = read()
  return (count) =>
    Object.fromEntries(Object.entries(read()).map(([name, ms]) => [name, (ms - (before[name] ?? 0)) / count]))
}
