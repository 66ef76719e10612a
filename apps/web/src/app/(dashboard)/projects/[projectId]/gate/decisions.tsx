'use client'
import type { Phase } from '@waggle/design/practice'
import { type ReactNode, useState } from 'react'
import { api, type Outputs } from '@/client/api.ts'
import { PHASE_LOOKS } from '@/components/design/looks.ts'
import { PHASE_ORDER } from '@/components/design/phase-track.tsx'
import { useProject } from '@/components/design/project.ts'
import { useViewer } from '@/components/shell/viewer.tsx'
import { type Closable, FormDialog } from '@/components/ui/dialog.tsx'
import { SelectField, TextArea } from '@/components/ui/fields.tsx'
import { Gradually } from '@/components/ui/gradually.tsx'

export type Gate = Outputs['sd']['phase_status']

/** The gate as it was when the dialog opened, which is what the person decides on. */
type Props = Closable & { gate: Gate }

/** One key for each opening of a dialog, so that sending it again after a lost answer decides nothing twice. */
function useDecision({ digest }: Gate): { projectId: string; idempotencyKey: string } {
  const [idempotencyKey] = useState(() => `${digest.slice(0, 12)}-${Date.now().toString(36)}`)
  return { projectId: useProject().id, idempotencyKey }
}

function Rationale({ name = 'rationale' }: { name?: string }): ReactNode {
  return <TextArea name={name} label="Why" required hint="Kept in the receipt, and printed in the report." />
}

export function Approve({ gate, toPhase, onClose }: Props & { toPhase: Phase }): ReactNode {
  const decision = useDecision(gate)
  const approvedBy = useViewer().person?.email ?? ''
  const name = PHASE_LOOKS[gate.phase].label
  return (
    <FormDialog
      title={`Sign off ${name}`}
      description={`You approve exactly these revisions, as ${approvedBy}. If any has changed since you looked, nothing is signed.`}
      submitLabel={`Sign off and start ${PHASE_LOOKS[toPhase].label}`}
      onClose={onClose}
      onSubmit={async (value) => {
        const approvalReceipt = {
          receiptId: decision.idempotencyKey,
          decision: 'approved' as const,
          approvedBy,
          approvedAt: new Date().toISOString(),
          rationale: value('approvalReceipt.rationale'),
          digest: gate.digest,
        }
        await api.sd.phase_advance.mutate({ ...decision, toPhase, approvalReceipt })
        return `${name} is signed off.`
      }}
    >
      <Gradually items={gate.artifacts} first={10}>
        {(shown) => (
          <ul className="divide-y rounded-md border">
            {shown.map(({ id, title, revision }) => (
              <li key={id} className="flex justify-between gap-4 px-3 py-1.5">
                <span className="truncate font-medium">{title}</span>
                <span className="whitespace-nowrap text-muted">revision {revision}</span>
              </li>
            ))}
          </ul>
        )}
      </Gradually>
      <Rationale name="approvalReceipt.rationale" />
    </FormDialog>
  )
}

export function Refuse({ gate, onClose }: Props): ReactNode {
  const decision = useDecision(gate)
  return (
    <FormDialog
      title={`Refuse to sign off ${PHASE_LOOKS[gate.phase].label}`}
      description="The project stays where it is. Say what would change your mind."
      submitLabel="Record the refusal"
      danger
      onClose={onClose}
      onSubmit={(value) =>
        api.sd.phase_refuse
          .mutate({ ...decision, rationale: value('rationale') })
          .then(() => 'Refusal recorded.')
      }
    >
      <Rationale />
    </FormDialog>
  )
}

export function Reopen({ gate, onClose }: Props): ReactNode {
  const decision = useDecision(gate)
  const earlier = PHASE_ORDER.slice(0, PHASE_ORDER.indexOf(gate.phase)).toReversed()
  return (
    <FormDialog
      title="Reopen a phase"
      description="Earlier receipts stay. Going forward again takes new ones."
      submitLabel="Reopen"
      onClose={onClose}
      onSubmit={async (value) => {
        const { phase } = await api.sd.phase_reopen.mutate({
          ...decision,
          toPhase: value('toPhase') as Phase,
          rationale: value('rationale'),
        })
        return `The project is back in ${PHASE_LOOKS[phase].label}.`
      }}
    >
      <SelectField
        name="toPhase"
        label="Phase"
        options={earlier.map((value) => ({ value, label: PHASE_LOOKS[value].label }))}
      />
      <Rationale />
    </FormDialog>
  )
}
