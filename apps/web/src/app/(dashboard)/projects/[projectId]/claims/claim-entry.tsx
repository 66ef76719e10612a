import { messageLink } from '@waggle/buzz/identifiers'
import { BadgeCheck, Check, CircleDashed, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Outputs } from '@/client/api.ts'
import { artifactPath, evidencePath, projectPath } from '@/components/design/paths.ts'
import { counted } from '@/components/operations/prose.tsx'
import { ShortId, shorten } from '@/components/ui/copy.tsx'
import { Link } from '@/components/ui/link.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { Badge, StateBadge, type StateLook } from '@/components/ui/state-badge.tsx'

type Claim = Outputs['engagements']['claims']['items'][number]
type Reference = Claim['references'][number]

const LOOKS = {
  verified: {
    label: 'Verified',
    icon: BadgeCheck,
    tone: 'good',
    explanation: 'Every id resolved, and every quotation is in what it cites.',
  },
  unverified: {
    label: 'Unverified',
    icon: TriangleAlert,
    tone: 'bad',
    explanation: 'An id did not resolve, or a quotation is not in what it cites.',
  },
  empty: {
    label: 'Cites nothing',
    icon: CircleDashed,
    tone: 'neutral',
    explanation: 'It held no id or quotation to check.',
  },
} satisfies Record<string, StateLook>

function lookOf({ isVerified, references }: Claim): StateLook {
  if (!isVerified) return LOOKS.unverified
  return references.length > 0 ? LOOKS.verified : LOOKS.empty
}

export function ClaimEntry({ claim, projectId }: { claim: Claim; projectId: string }): ReactNode {
  const { answeredBy, answeredByKey, isHosted, wasAsked, references, quotations, misquotations } = claim
  const asked = Object.entries(claim.asked).map(([pubkey, name]) => name || shorten(pubkey))
  return (
    <li className="flex flex-col gap-1.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <StateBadge look={lookOf(claim)} />
        <span className="font-medium wrap-anywhere">{answeredBy}</span>
        <ShortId id={answeredByKey} />
        <span className="text-muted wrap-anywhere">
          {isHosted ? 'Hosted' : 'Runs elsewhere'} ·{' '}
          {asked.length > 0 ? `Asked: ${asked.join(', ')}` : 'Answers no recorded ask'}
        </span>
        {asked.length > 0 && !wasAsked && <Badge tone="warn">Not the key that was asked</Badge>}
        <span className="flex flex-wrap items-center gap-x-3 text-muted sm:ml-auto">
          <InBuzz claim={claim} eventId={claim.askEventId}>
            Ask
          </InBuzz>
          <InBuzz claim={claim} eventId={claim.replyEventId}>
            Reply
          </InBuzz>
          <RelativeTime time={claim.createdAt} />
        </span>
      </div>
      {references.length > 0 && (
        <ul aria-label="Cited ids" className="flex flex-wrap gap-x-4">
          {references.map((reference) => (
            <Cited key={reference.id} reference={reference} projectId={projectId} />
          ))}
        </ul>
      )}
      {quotations > 0 && (
        <p className={misquotations > 0 ? 'font-medium text-bad' : 'text-muted'}>
          {counted(quotations, 'quotation')}, {misquotations || 'none'} misquoted
        </p>
      )}
    </li>
  )
}

function InBuzz({
  claim: { channelUuid },
  eventId,
  children,
}: {
  claim: Claim
  eventId: string | null
  children: string
}): ReactNode {
  if (!channelUuid || !eventId) return null
  return (
    <a className="link py-0.5" href={messageLink(channelUuid, eventId)}>
      {children} in Buzz
    </a>
  )
}

function Cited({
  reference: { id, resolvesTo, evidenceId },
  projectId,
}: {
  reference: Reference
  projectId: string
}): ReactNode {
  const paths = {
    evidence: evidencePath(projectId, evidenceId ?? id),
    artifact: artifactPath(projectId, id),
    receipt: projectPath(projectId, 'gate'),
    digest: null,
  }
  const href = resolvesTo && paths[resolvesTo]
  const label = (
    <code title={id} className="wrap-anywhere">
      {/^[0-9a-f]+$/.test(id) ? shorten(id) : id}
    </code>
  )
  return (
    <li className="flex min-h-6 items-center gap-1.5">
      {resolvesTo ? <Check className="text-good" /> : <X className="text-bad" />}
      {href ? (
        <Link href={href} className="link py-0.5">
          {label}
        </Link>
      ) : (
        label
      )}
      <span className={resolvesTo ? 'text-muted' : 'text-bad'}>{resolvesTo ?? 'not in this project'}</span>
    </li>
  )
}
