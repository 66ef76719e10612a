'use client'
import { LOST_CHANGES } from '@waggle/bridge/restore/lost-changes'
import { ArchiveRestore, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Outputs, trpc } from '@/client/api.ts'
import { Advice } from '@/components/operations/prose.tsx'
import { useLiveQuery } from '@/components/shell/live.ts'
import { useCan } from '@/components/shell/viewer.tsx'
import { Button, ButtonLink } from '@/components/ui/button.tsx'
import { Card, Facts } from '@/components/ui/card.tsx'
import { type Closable, ReasonDialog, useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState, Loaded } from '@/components/ui/empty-state.tsx'
import { Notice } from '@/components/ui/notice.tsx'
import { PageHeader } from '@/components/ui/page-header.tsx'
import { RelativeTime } from '@/components/ui/relative-time.tsx'

type Restore = NonNullable<Outputs['restore']['get']>

export function RestoreView(): ReactNode {
  const query = useLiveQuery(trpc.restore.get.queryOptions())
  return (
    <>
      <PageHeader title="Restore" back={{ href: '/', label: 'Home' }}>
        What a restore from a backup has undone, and how to go on.
      </PageHeader>
      <Loaded query={query}>
        {(restore) =>
          restore ? (
            <Details restore={restore} />
          ) : (
            <Card>
              <EmptyState icon={ArchiveRestore} title="Nothing has been restored">
                Backups are made on the host, with <code>waggle backup</code>.
              </EmptyState>
            </Card>
          )
        }
      </Loaded>
    </>
  )
}

function Details({ restore }: { restore: Restore }): ReactNode {
  const { backedUpAt, restoredAt, resumedAt, fault } = restore
  return (
    <div className="flex flex-col gap-4">
      <NextStep state={restore.state} />
      {fault && (
        <Notice tone="bad" title={`Resuming stopped${fault.channel ? ` at ${fault.channel}` : ''}`}>
          <Advice cause={fault.cause} />
        </Notice>
      )}
      <Card padded>
        <Facts
          facts={[
            ['Backup taken', <RelativeTime key="taken" time={backedUpAt} />],
            ['Restored', <RelativeTime key="restored" time={restoredAt} />],
            ['Resumed', <RelativeTime key="resumed" time={resumedAt} otherwise="not yet" />],
          ]}
        />
      </Card>
      <Card title="Changes made after the backup are lost" padded>
        <ul className="list-disc space-y-1.5 pl-5">
          {LOST_CHANGES.map((change) => (
            <li key={change}>{change}</li>
          ))}
        </ul>
      </Card>
    </div>
  )
}

function NextStep({ state }: Pick<Restore, 'state'>): ReactNode {
  const canResume = useCan('mappings.manage')
  const [dialog, open] = useDialog()
  const resume = (
    <Button variant="primary" icon={Play} onClick={() => open((close) => <Resume onClose={close} />)}>
      Resume
    </Button>
  )
  const toActions = (
    <ButtonLink href="/governance/actions?state=reconciliation_required">Open actions</ButtonLink>
  )
  return (
    <>
      {state === 'paused' && (
        <Notice tone="warn" title="Nothing is read, run or sent" action={canResume && resume}>
          Stop the old deployment, and make the lost changes again. Then an administrator resumes.
        </Notice>
      )}
      {state === 'catching_up' && (
        <Notice tone="info" title="Learning from the relay what was answered">
          Waggle goes on by itself after that.
        </Notice>
      )}
      {state === 'resumed' && (
        <Notice tone="good" title="Running again" action={toActions}>
          Writes for earlier mentions are not sent: they wait to be reconciled.
        </Notice>
      )}
      {dialog}
    </>
  )
}

function Resume({ onClose }: Closable): ReactNode {
  return (
    <ReasonDialog
      title="Resume after the restore?"
      description="Waggle reads from the relay what it has answered, and answers the rest. The old deployment must be stopped, or both will answer."
      submitLabel="Resume"
      onClose={onClose}
      onSubmit={(reason) => api.restore.resume.mutate({ reason }).then(() => 'Resuming.')}
    />
  )
}
