import { distinct, type Finding, finding } from './findings.ts'
import type { Mention, Runtime } from './input.ts'
import { folded, type Runtimes } from './runtimes.ts'

const keysOf = (runtimes: Runtime[]): string[] => distinct(runtimes.map(({ pubkey }) => pubkey))

/** Whether a mention would wake one runtime, and the one that was meant. */
export function checkMention({ persona, name, pubkey }: Mention, runtimes: Runtimes): Finding[] {
  const subject = persona ?? name ?? pubkey ?? ''
  const keysOfPersona = (slug: string): string[] =>
    keysOf([...runtimes.ofPersona(slug), ...runtimes.ofDefinition(slug)])

  const named = name ? keysOf(runtimes.named(folded(name))) : []
  const recipients = pubkey ? [pubkey] : named
  let meant = keysOf(runtimes.withKey(pubkey))
  if (persona) meant = keysOfPersona(persona)
  else if (name) meant = distinct([...named, ...keysOfPersona(folded(name))])

  const candidates = [...recipients, ...meant]
  const [recipient] = recipients
  if (!recipient) {
    const message =
      "It reaches no key: it has no public key, and is no runtime's name. A slug is never a target."
    return [finding('ambiguous_target', subject, message, candidates)]
  }
  if (!recipients.some((key) => meant.includes(key)))
    return [
      finding(
        'mismatched_recipient',
        subject,
        `It would go to ${recipients.join(', ')}, which is not a key of the runtime meant.`,
        candidates,
      ),
    ]
  if (recipients.length > 1 || meant.length > 1)
    return [finding('ambiguous_target', subject, 'It fits more than one key.', candidates)]
  return []
}
