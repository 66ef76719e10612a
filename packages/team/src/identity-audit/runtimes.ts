import { groupBy } from '@waggle/core/collections'
import type { Runtime } from './input.ts'

export interface JoinedRuntime extends Runtime {
  persona: string | undefined
}

// Buzz matches a typed name whatever its case.
export const folded = (name: string): string => name.replace(/^@/, '').toLowerCase()

export type Runtimes = Record<'ofPersona' | 'ofDefinition' | 'withKey' | 'named', Lookup>
type Lookup = (value: string | undefined) => JoinedRuntime[]

export function indexRuntimes(runtimes: JoinedRuntime[]): Runtimes {
  function by(keyOf: (runtime: JoinedRuntime) => string | undefined): Lookup {
    const groups = groupBy(runtimes, keyOf)
    return (value) => groups.get(value) ?? []
  }
  return {
    ofPersona: by(({ persona }) => persona),
    ofDefinition: by(({ persona_id }) => persona_id),
    withKey: by(({ pubkey }) => pubkey),
    named: by(({ name }) => folded(name ?? '')),
  }
}
