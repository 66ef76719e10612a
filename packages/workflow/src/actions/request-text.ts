import { HOW_TO_DECIDE, type RunJob } from '@waggle/bridge'
import { canonicalJson } from '@waggle/core/digest'
import type { Authority } from './authority.ts'
import type { Intent } from './request-action.ts'

/** So that the request, which shows them all, is one message that a person can really read. */
export const MAX_SHOWN_ARGUMENT_BYTES = 20_000

/** JSON in which nothing is invisible, reverses the text or could be taken for an image. */
export function showArguments(args: unknown): string {
  const escaped = (text: string): string =>
    text
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join('')
  return JSON.stringify(JSON.parse(canonicalJson(args)), null, 2).replace(
    /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zl}\p{Zp}\x7f-\x9f]|!(?=\[)/gu,
    escaped,
  )
}

const ONLY_RECORDED = 'This app is in observe mode: if approved, the action is only recorded.'
const BARRED = ', who cannot decide it'

export function requestText(
  { mapping, run }: RunJob,
  { connector, action, args }: Intent,
  authority: Authority,
): string {
  const { mode, policy } = authority
  const requester = mapping.actor(run.requester)?.subject
  const expiry = new Date(Date.now() + policy.expiresInSeconds * 1000)
    .toISOString()
    .slice(0, 16)
    .replace('T', ' ')
  const isOnlyRecorded = mode === 'observe' && authority.action.access === 'write'
  return [
    `**Approval needed: \`${connector}.${action}\`**\n${authority.action.description}`,
    `\`\`\`json\n${showArguments(args)}\n\`\`\``,
    ...(isOnlyRecorded ? [ONLY_RECORDED] : []),
    `Asked for by \`${requester}\`${policy.selfApproval ? '' : BARRED}. ${HOW_TO_DECIDE} At ${expiry} UTC it expires as denied.`,
  ].join('\n\n')
}

export interface ShownRequest {
  action: string | undefined
  argumentsText: string | undefined
  isOnlyRecorded: boolean
  isRequesterBarred: boolean
}

/** What a published request told its readers. The last block is the arguments, whatever the action's description holds. */
export function readRequest(text: string): ShownRequest {
  const [, action, argumentsText, terms = ''] =
    /^\*\*Approval needed: `([^`]+)`.*\n```json\n(.*)\n```\n(.*)$/s.exec(text) ?? []
  return {
    action,
    argumentsText,
    isOnlyRecorded: terms.includes(ONLY_RECORDED),
    isRequesterBarred: terms.includes(BARRED),
  }
}
