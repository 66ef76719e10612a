'use client'
import { CircleStop } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Outputs } from '@/client/api.ts'
import { counted } from '@/components/operations/prose.tsx'
import { useCan } from '@/components/shell/viewer.tsx'
import { Button, ButtonLink } from '@/components/ui/button.tsx'
import { Card } from '@/components/ui/card.tsx'
import { type OpenDialog, ReasonDialog } from '@/components/ui/dialog.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { ActionsTable } from '@/components/workflows/actions-table.tsx'
import { ASK_TITLES, AsksTable } from '@/components/workflows/asks-table.tsx'
import { Graph } from '@/components/workflows/graph.tsx'
import type { RunWork } from '@/components/workflows/looks.ts'

type RunDetail = Outputs['runs']['get']

export function RunWorkCards({
  run,
  work,
  open,
}: {
  run: RunDetail
  work: RunWork
  open: OpenDialog
}): ReactNode {
  const { graph, actions, cancelledBy, workflowVersion, inputTokens, outputTokens } = work
  const canManage = useCan('workflows.manage')
  const version =
    workflowVersion === null ? 'not begun' : workflowVersion === 0 ? 'built in' : `version ${workflowVersion}`
  const usage =
    inputTokens + outputTokens > 0
      ? ` · ${counted(inputTokens, 'token')} in, ${outputTokens.toLocaleString('en')} out`
      : ''
  return (
    <>
      {cancelledBy && (
        <Notice
          tone="info"
          title={
            cancelledBy === 'deadline'
              ? 'Cancelled, since its deadline passed'
              : `Cancelled by ${cancelledBy}`
          }
        />
      )}
      {(['approval', 'handoff'] as const).map((kind) => {
        const rows = run.event.asks.filter((ask) => ask.runId === run.id && ask.kind === kind)
        return (
          rows.length > 0 && (
            <Card key={kind} title={ASK_TITLES[kind]}>
              <AsksTable kind={kind} rows={rows} />
            </Card>
          )
        )
      })}
      {actions.length > 0 && (
        <Card title="Actions">
          <ActionsTable rows={actions} open={open} />
        </Card>
      )}
      {graph.length > 0 && (
        <Card
          title="Steps"
          description={`${run.workflow}, ${version}${usage}`}
          actions={
            canManage && (
              <ButtonLink size="small" href={`/workflows/${run.workflow}`}>
                Open the workflow
              </ButtonLink>
            )
          }
        >
          <Graph nodes={graph} />
        </Card>
      )}
    </>
  )
}

export function CancelRun({ id, open }: { id: string; open: OpenDialog }): ReactNode {
  const confirm = (): void =>
    open((close) => (
      <ReasonDialog
        danger
        title="Cancel this run?"
        description="It and its delegates stop, and its reply says so. An action that has been sent is not undone."
        submitLabel="Cancel the run"
        onClose={close}
        onSubmit={(reason) =>
          api.governance.cancelRun.mutate({ id, reason }).then(() => 'The run is being cancelled.')
        }
      />
    ))
  return (
    useCan('operations.act') && (
      <Button icon={CircleStop} onClick={confirm}>
        Cancel the run
      </Button>
    )
  )
}
