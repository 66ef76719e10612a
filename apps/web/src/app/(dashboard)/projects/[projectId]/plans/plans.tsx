'use client'
import { useQuery } from '@tanstack/react-query'
import { methodOf, titleOf } from '@waggle/design/practice'
import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Outputs, trpc } from '@/client/api.ts'
import { ArtifactLink } from '@/components/design/findings.tsx'
import { projectPath } from '@/components/design/paths.ts'
import { useProject } from '@/components/design/project.ts'
import { useCan } from '@/components/shell/viewer.tsx'
import { Button, ButtonLink } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { useDialog } from '@/components/ui/dialog.tsx'
import { Loaded } from '@/components/ui/empty-state.tsx'
import { Badge, type Tone } from '@/components/ui/state-badge.tsx'
import { ActionButton } from './action-button.tsx'
import { Boards } from './boards.tsx'
import { NewPlan } from './dialogs.tsx'
import { Handoffs } from './handoffs.tsx'

type Plan = Outputs['sd']['orchestration_status']['plans'][number]
type Step = Plan['steps'][number]

const STEP_TONES: Record<Step['state'], Tone> = {
  waiting: 'neutral',
  ready: 'accent',
  dispatched: 'info',
  drafted: 'info',
  done: 'good',
}

function describeDispatch({ status, host, createdBy }: Step['dispatches'][number]): string {
  if (status === 'unsupported') return `Unsupported: Waggle cannot start ${host}`
  return status === 'taken' ? `Taken by ${createdBy}` : `Handed off by ${createdBy}`
}

export function Plans(): ReactNode {
  const query = useQuery(trpc.sd.orchestration_status.queryOptions({ projectId: useProject().id }))
  const [dialog, open] = useDialog()
  const canWrite = useCan('design.write')
  return (
    <Loaded query={query}>
      {({ plans, handoffs }) => (
        <>
          <Handoffs handoffs={handoffs} />
          <Card
            title="Plans"
            description="Methods in order. A step is done when its artifact is final."
            actions={
              canWrite && (
                <Button icon={Plus} onClick={() => open((close) => <NewPlan onClose={close} />)}>
                  New plan
                </Button>
              )
            }
          >
            {plans.length === 0 && <p className="p-4 text-muted">No plan yet.</p>}
            <ul className="divide-y">
              {plans.toReversed().map((plan) => (
                <li key={plan.id} className="flex flex-col gap-3 p-4">
                  <h3 className="font-medium whitespace-pre-line wrap-anywhere">{plan.goal}</h3>
                  <ol className="divide-y rounded-md border">
                    {plan.steps.map((step) => (
                      <StepEntry key={step.id} plan={plan} step={step} />
                    ))}
                  </ol>
                </li>
              ))}
            </ul>
          </Card>
          <Boards />
          {dialog}
        </>
      )}
    </Loaded>
  )
}

function StepEntry({ plan, step }: { plan: Plan; step: Step }): ReactNode {
  const projectId = useProject().id
  const canWrite = useCan('design.write')
  const { id, methodId, artifactId, state, role } = step
  const before = plan.steps
    .filter((other) => step.after.includes(other.id))
    .map((other) => methodOf(other.methodId).name)
  const notes = [
    role,
    state === 'waiting' && `after ${before.join(', ')}`,
    ...step.dispatches.map(describeDispatch),
    step.note,
  ]
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-2 px-3 py-2">
      <span className="w-20">
        <Badge tone={STEP_TONES[state]}>{titleOf(state)}</Badge>
      </span>
      <div className="min-w-0 flex-1 basis-48 wrap-anywhere">
        <p className="font-medium">{methodOf(methodId).name}</p>
        <p className="text-xs text-muted">{notes.filter(Boolean).join(' · ')}</p>
      </div>
      {(state === 'drafted' || state === 'done') && <ArtifactLink id={artifactId} />}
      {canWrite && state === 'ready' && (
        <ActionButton
          run={async () =>
            (await api.sd.orchestration_dispatch.mutate({ projectId, planId: plan.id, stepId: id })).next
          }
        >
          Hand to {role}
        </ActionButton>
      )}
      {canWrite && (state === 'ready' || state === 'dispatched') && (
        <ButtonLink size="small" href={projectPath(projectId, `methods/${methodId}?id=${artifactId}`)}>
          Write it
        </ButtonLink>
      )}
    </li>
  )
}
