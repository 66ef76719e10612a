import type { ACTIONS } from '@waggle/bridge'
import { Ban, CircleCheck, Unplug } from 'lucide-react'
import { stringify } from 'yaml'
import type { Outputs } from '@/client/api.ts'
import type { StateLook } from '@/components/ui/state-badge.tsx'

export type Mapping = Outputs['mappings']['get']
export type Document = Mapping['document']
export type Agent = Document['agents'][number]
export type Channel = Document['channels'][number]
export type Action = (typeof ACTIONS)[number]

export const STATUS_LOOKS: Record<Mapping['status'], StateLook> = {
  active: {
    label: 'Active',
    icon: CircleCheck,
    tone: 'good',
    explanation: 'Mentions in its channels are admitted.',
  },
  disconnected: {
    label: 'Disconnected',
    icon: Unplug,
    tone: 'warn',
    explanation: 'Nothing is read or published. Mentions sent meanwhile are never answered.',
  },
  revoked: {
    label: 'Revoked',
    icon: Ban,
    tone: 'neutral',
    explanation: 'The keys that only it used are erased. This is final.',
  },
}

/** Each gives exactly what it says, and none implies another. */
export const ACTION_LOOKS: { action: Action; label: string; explanation: string }[] = [
  { action: 'workflow.invoke', label: 'Ask', explanation: 'Mention an agent and get an answer' },
  { action: 'execution_action.decide', label: 'Approve', explanation: 'Approve or deny an action' },
  { action: 'phase.advance', label: 'Advance', explanation: 'Sign off a phase' },
]

/** What an action is limited to, for grants such as `execution_action.decide:crm.update`. */
export const limitsOf = (actions: string[], action: Action): string[] =>
  actions
    .filter((granted) => granted.startsWith(`${action}:`))
    .map((granted) => granted.slice(action.length + 1))

export const mappingHref = (name: string): string => `/buzz/mappings/${name}`

export const toYaml = (document: Document): string =>
  stringify(document, { lineWidth: 0, aliasDuplicateObjects: false })
