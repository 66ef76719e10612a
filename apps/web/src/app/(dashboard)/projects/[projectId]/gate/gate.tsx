'use client'
import { useQuery } from '@tanstack/react-query'
import { Ban, type LucideIcon, Signature, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api.ts'
import { ArtifactLink, Condition, FactCheckConditions } from '@/components/design/findings.tsx'
import { PHASE_LOOKS } from '@/components/design/looks.ts'
import { PhaseTrack } from '@/components/design/phase-track.tsx'
import { useProject } from '@/components/design/project.ts'
import { counted } from '@/components/operations/prose.tsx'
import { useCan } from '@/components/shell/viewer.tsx'
import { Button } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { ShortId } from '@/components/ui/copy.tsx'
import { useDialog } from '@/components/ui/dialog.tsx'
import { Loaded } from '@/components/ui/empty-state.tsx'
import { Gradually } from '@/components/ui/gradually.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'
import { Badge, type Tone } from '@/components/ui/state-badge.tsx'
import { Approve, type Gate, Refuse, Reopen } from './decisions.tsx'

type Receipt = Gate['receipts'][number]

const DECISIONS: Record<Receipt['decision'], { label: string; icon: LucideIcon; tone: Tone }> = {
  approved: { label: 'Signed off', icon: Signature, tone: 'good' },
  refused: { label: 'Refused', icon: Ban, tone: 'bad' },
  reopened: { label: 'Reopened', icon: Undo2, tone: 'warn' },
}

export function GatePage(): ReactNode {
  const query = useQuery(trpc.sd.phase_status.queryOptions({ projectId: useProject().id }))
  return <Loaded query={query}>{(gate) => <GateView gate={gate} />}</Loaded>
}

function GateView({ gate }: { gate: Gate }): ReactNode {
  const { phase, toPhase, ready, artifacts, receipts } = gate
  const [dialog, open] = useDialog()
  const name = PHASE_LOOKS[phase].label
  const actions = useCan('design.lead') && (
    <>
      {phase !== 'discover' && (
        <Button
          variant="ghost"
          icon={Undo2}
          onClick={() => open((close) => <Reopen gate={gate} onClose={close} />)}
        >
          Reopen a phase
        </Button>
      )}
      {toPhase && (
        <>
          <Button icon={Ban} onClick={() => open((close) => <Refuse gate={gate} onClose={close} />)}>
            Refuse
          </Button>
          <Button
            variant="primary"
            icon={Signature}
            disabled={!ready}
            onClick={() => open((close) => <Approve gate={gate} toPhase={toPhase} onClose={close} />)}
          >
            Sign off {name}
          </Button>
        </>
      )}
    </>
  )
  const state = ready
    ? 'Nothing blocks the gate. It waits for a lead to decide.'
    : 'The gate is blocked until all four of these hold.'
  return (
    <>
      <PhaseTrack phase={phase} />
      {gate.notes.map((note) => (
        <Notice key={note} tone="warn" title={note} />
      ))}
      <Card
        title={toPhase ? `From ${name} to ${PHASE_LOOKS[toPhase].label}` : 'Deliver is the last phase'}
        description={toPhase ? state : 'There is no gate after it, but the checks still run.'}
        actions={actions}
      >
        <ul aria-label="Conditions" className="divide-y">
          <Condition title="A final artifact" isMet={artifacts.length > 0}>
            {artifacts.length === 0 && (
              <p className="text-muted">None is final yet. Write one, and have someone else pass it.</p>
            )}
            <Revisions artifacts={artifacts} />
          </Condition>
          <FactCheckConditions counts={gate.factCheck.failureCounts} findings={gate.blockers} />
        </ul>
      </Card>
      <Card
        title="Receipts"
        description="Each holds a digest of the final artifacts as they were when it was decided."
      >
        {receipts.length === 0 && <p className="p-4 text-muted">Nothing has been decided yet.</p>}
        <ol aria-label="Receipts" className="divide-y">
          {receipts.toReversed().map((receipt) => (
            <ReceiptEntry key={receipt.receiptId} receipt={receipt} />
          ))}
        </ol>
      </Card>
      {dialog}
    </>
  )
}

function Revisions({ artifacts }: Pick<Receipt, 'artifacts'>): ReactNode {
  return (
    <Gradually items={artifacts} first={10} className="my-1">
      {(shown) => (
        <ul className="leading-6">
          {shown.map(({ id, revision }) => (
            <li key={id}>
              <ArtifactLink id={id} query={`?revision=${revision}`} />{' '}
              <span className="text-muted">revision {revision}</span>
            </li>
          ))}
        </ul>
      )}
    </Gradually>
  )
}

function ReceiptEntry({ receipt }: { receipt: Receipt }): ReactNode {
  const { label, icon: Icon, tone } = DECISIONS[receipt.decision]
  return (
    <li className="flex flex-col gap-2 p-4 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={tone}>
          <Icon className="size-3.5" /> {label}
        </Badge>
        <span className="font-medium">
          {PHASE_LOOKS[receipt.fromPhase].label} to {PHASE_LOOKS[receipt.toPhase].label}
        </span>
        <span className="mr-auto text-muted">
          by {receipt.approvedBy} <RelativeTime time={receipt.approvedAt} />
        </span>
        <span className="text-xs text-muted">
          Digest <ShortId id={receipt.digest} />
        </span>
      </div>
      <p className="whitespace-pre-line">{receipt.rationale}</p>
      {receipt.artifacts.length > 0 && (
        <details>
          <summary className="w-fit py-0.5 text-muted hover:text-ink">
            {counted(receipt.artifacts.length, 'final artifact')} at the time
          </summary>
          <Revisions artifacts={receipt.artifacts} />
        </details>
      )}
    </li>
  )
}
